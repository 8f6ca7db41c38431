#pragma once

#include "check/speed.hpp"
#include "compute/driver.hpp"

namespace lockstep {

using DeviceOpener = std::function<std::unique_ptr<Device>(Backend, const DeviceOptions&)>;

struct CheckRequest {
  /// Holds the kernels to check.
  fs::path folder;
  std::uint64_t seed = 0;
  /// Check the tuned versions in folder/tuned instead of the exercise.
  bool tuned = false;
  /// Where pictures are written; none are if it is empty.
  fs::path picture_folder;
  const Picture* picture = nullptr;
  /// Chooses steps by their index in Verdict::steps. Empty takes all.
  std::function<bool(std::size_t)> wants_step;
  bool stop_at_first_failure = false;
  /// Also run the full-size case of each program that has one.
  bool full = false;
  /// Is told how far a full-size run has come, from 0 to 1, on the thread that checks it.
  std::function<void(Backend, double)> progress;
  /// Is told of each case as it starts, on the thread that checks it: "blur, with n = 257".
  std::function<void(const Lesson&, Backend, const std::string&)> starts;
  /// Without the inspector and the goals, only the device is put to the test.
  bool inspects = true;
  /// Whether to ask the virtual GPU about each step that is right, and for which card besides the
  /// one that verdicts are judged on.
  bool estimates = true;
  std::string card;
  /// Whether a key in launch.toml that nothing reads is a failure.
  bool refuses_stray_settings = true;
};

/// Judges lessons in one language. It keeps its devices open from one check to the next.
class Checker {
 public:
  Checker(Backend backend, DeviceOptions options, DeviceOpener open);

  Verdict check(const Lesson& lesson, const CheckRequest& request);

 private:
  class StepCheck;
  enum class Purpose : std::uint8_t { run, emulate, inspect };

  /// Opens a device if it is not open, or if a crash has closed it.
  KernelCache& cache_for(Purpose purpose, std::uint32_t subgroup_size = 32);

  Backend backend_;
  DeviceOptions options_;
  DeviceOpener open_;
  std::map<std::pair<Purpose, std::uint32_t>, std::unique_ptr<KernelCache>> caches_;
  SpeedJudge speed_;
  /// The problems on which the steps of the latest lesson are estimated, which are the same each
  /// time.
  std::map<const Step*, std::pair<std::unique_ptr<Problem>, std::any>> estimated_problems_;
};

/// A seed that differs from run to run, and is short enough to type.
std::uint64_t fresh_seed();

}  // namespace lockstep
