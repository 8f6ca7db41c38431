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

}  // namespace lockstep
