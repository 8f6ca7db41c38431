#pragma once

#include "course/catalogue.hpp"
#include "timing/trial.hpp"
#include "workspace/progress.hpp"

namespace lockstep {

/// What a tuning holds for: one version of one step, on one device and driver.
struct TuningKey {
  std::string lesson;
  std::string operation;
  /// "yours", "solution", or the name of a tuned version.
  std::string version;
  std::string backend;
  std::string device;
  std::string driver;

  static TuningKey of(const Lesson& lesson, const Benchmark& benchmark, const Entrant& entrant,
                      const DeviceInfo& device);
  auto operator<=>(const TuningKey&) const = default;
};

using Tunings = std::map<TuningKey, Settings>;

/// A workspace's tuning.json. A damaged one is kept under another name; a newer one is refused.
class TuningFile {
 public:
  TuningFile(const fs::path& workspace, ProgressFile::Notify notify)
      : file_(workspace / "tuning.json"), notify_(std::move(notify)) {}

  [[nodiscard]] const fs::path& path() const { return file_; }
  [[nodiscard]] Tunings read() const;
  /// Adds or replaces one entry, and keeps the others.
  void store(const TuningKey& key, const Settings& settings) const;

 private:
  fs::path file_;
  ProgressFile::Notify notify_;
};

}  // namespace lockstep
