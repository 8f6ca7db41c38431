#include "report/demo_report.hpp"

#include "report/json_document.hpp"
#include "report/verdict_text.hpp"

namespace lockstep {
namespace {

OrderedJson setting_value(const DemoSettings::Entry& entry) {
  return std::visit([](const auto& value) { return OrderedJson(value); }, entry.value);
}

}  // namespace

std::string render_demo_start(const DemoReport& report, const Style& style) {
  std::vector<std::string> settings;
  for (const DemoSettings::Entry& entry : report.settings) {
    if (!entry.text().empty()) settings.push_back(fmt::format("{}={}", entry.name, entry.text()));
  }
  return fmt::format("{}  {}  {}\n{}", style.paint(Tone::strong, report.lesson->folder),
                     words(report.device.backend).title,
                     style.paint(Tone::faint, device_label(report.device)),
                     style.wrap(printable(join(settings, " ")), "  "));
}

std::string render_demo_end(const DemoReport& report, const Style& style) {
  // Streamed text has left its last line open.
  std::string text = report.outcome.text.empty() ? "\n" : "\n\n";
  for (const std::string& remark : report.outcome.remarks)
    text += style.wrap(printable(remark), "");
  if (!report.outcome.table.empty()) text += '\n' + columns(report.outcome.table, {}, "  ");
  text += fmt::format("\nIt took {}{}, with --seed {}, and wrote:\n", in_seconds(report.seconds),
                      report.outcome.emulated ? " (the emulator's time, not a GPU's)" : "",
                      report.seed);
  for (const fs::path& file : report.outcome.files)
    text += fmt::format("  {}\n", printable(display_path(file)));
  return text;
}

std::string demo_json(const DemoReport& report) {
  auto settings = OrderedJson::object();
  for (const DemoSettings::Entry& entry : report.settings)
    settings[entry.name] = setting_value(entry);
  auto figures = OrderedJson::object();
  for (const auto& [key, value] : report.outcome.figures) figures[key] = value;
  auto files = OrderedJson::array();
  for (const fs::path& file : report.outcome.files) files.push_back(display_path(file));
  return document({{"lesson", report.lesson->name},
                   {"backend", words(report.device.backend).id},
                   {"device", report.device.name},
                   {"emulated", report.outcome.emulated},
                   {"seed", report.seed},
                   {"settings", settings},
                   {"figures", figures},
                   {"remarks", report.outcome.remarks},
                   {"files", files},
                   {"seconds", report.seconds},
                   {"text", report.outcome.text}});
}

std::string render_demo_settings(const std::vector<DemoSettings::Entry>& settings,
                                 const Style& style) {
  std::string text = "--set can change these, shown with their usual values:\n";
  for (const DemoSettings::Entry& entry : settings) {
    const std::string usual = fmt::format("  {}={}", entry.name, entry.text());
    const std::string margin(24, ' ');
    const bool fits = usual.size() < margin.size();
    if (!fits) text += usual + '\n';
    text += style.wrap(fmt::format("{}: {}.", capitalised(entry.help), entry.range), margin,
                       fits ? fmt::format("{:<23} ", usual) : margin);
  }
  return text;
}

std::string demo_settings_json(const std::vector<DemoSettings::Entry>& settings) {
  auto all = OrderedJson::array();
  for (const DemoSettings::Entry& entry : settings) {
    all.push_back({{"name", entry.name},
                   {"value", setting_value(entry)},
                   {"range", entry.range},
                   {"help", entry.help}});
  }
  return document({{"settings", all}});
}

}  // namespace lockstep
