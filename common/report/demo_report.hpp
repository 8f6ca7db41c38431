#pragma once

#include "course/catalogue.hpp"
#include "course/demo.hpp"
#include "report/style.hpp"

namespace lockstep {

struct DemoReport {
  const Lesson* lesson = nullptr;
  DeviceInfo device;
  std::uint64_t seed = 0;
  std::vector<DemoSettings::Entry> settings;
  DemoOutcome outcome;
  double seconds = 0;
};

/// The lesson, the device and the settings, for before the run.
std::string render_demo_start(const DemoReport& report, const Style& style);
/// What was found and written.
std::string render_demo_end(const DemoReport& report, const Style& style);
std::string demo_json(const DemoReport& report);

/// What --set can change.
std::string render_demo_settings(const std::vector<DemoSettings::Entry>& settings,
                                 const Style& style);
std::string demo_settings_json(const std::vector<DemoSettings::Entry>& settings);

/// Draws a task's progress: a bar that moves on a terminal, and elsewhere a line at each quarter.
class ProgressMeter {
 public:
  explicit ProgressMeter(bool on_terminal) : on_terminal_(on_terminal) {}

  /// The text to write, which is empty if nothing has changed.
  std::string update(const std::string& task, std::size_t done, std::size_t total);
  /// What ends a bar that was left unfinished.
  std::string close();

 private:
  bool on_terminal_;
  std::string task_;
  std::size_t shown_percent_ = 0;
};

}  // namespace lockstep
