#include "course/demo.hpp"

#include <algorithm>

#include "compute/driver.hpp"
#include "support/errors.hpp"

namespace lockstep {
namespace {

std::map<std::string, DemoDefinition>& registered_demos() {
  static std::map<std::string, DemoDefinition> demos;
  return demos;
}

}  // namespace

DemoRegistration::DemoRegistration(const char* folder, DemoDefinition define) {
  registered_demos()[folder] = define;
}

DemoDefinition find_demo(const std::string& folder) {
  const auto found = registered_demos().find(folder);
  return found == registered_demos().end() ? nullptr : found->second;
}

Demo::Demo(std::unique_ptr<Device> device, Surroundings surroundings)
    : surroundings_(std::move(surroundings)),
      cache_(std::move(device)),
      out_(surroundings_.out),
      outcome_{.emulated = cache_.device().info().emulated()} {}

Plan Demo::plan(const Problem& problem, const Features& needs) {
  if (provides(device().info().features, needs)) return {cache_, problem, surroundings_.kernels};
  if (!emulator_) {
    emulator_ = std::make_unique<KernelCache>(surroundings_.open_emulator());
    outcome_.emulated = true;
    say("This driver lacks a feature that part of the demo needs, so that ran on the emulator.");
  }
  return {*emulator_, problem, surroundings_.kernels};
}

Plan Demo::sibling(const Plan& plan) const { return plan.sibling(surroundings_.kernels, {}); }

Plan Demo::tuned_sibling(const Plan& plan) const {
  if (!fs::is_directory(surroundings_.tuned_kernels))
    throw InputError("this course came without its tuned kernels. Run the demo with your own.");
  return plan.sibling(surroundings_.tuned_kernels, {});
}

std::optional<Estimate> Demo::estimate(const Problem& problem,
                                       const std::function<Plan(const Plan&)>& record) const {
  if (!emulator_installed()) return std::nullopt;
  KernelCache emulator(surroundings_.open_emulator());
  Plan buffers(emulator, problem, surroundings_.kernels);
  buffers.reset();
  return record(buffers).estimate({.cards = {surroundings_.card}, .quick = true}).by_card.front();
}

const Kernel& Demo::kernel(const std::string& name, const Defines& defines) {
  const fs::path file =
      surroundings_.kernels / fmt::format("{}{}", name, words(device().info().backend).extension);
  return *cache_.compile(KernelSource::load(file, name, defines)).kernel;
}

void Demo::progress(const std::string& task, std::size_t done, std::size_t total) const {
  surroundings_.show_progress(task, done, total);
}

void Demo::say(std::string sentence) { outcome_.remarks.push_back(std::move(sentence)); }

void Demo::stream(std::string_view text) {
  outcome_.text += text;
  if (surroundings_.show_text) surroundings_.show_text(text);
}

void Demo::tabulate(std::vector<std::vector<std::string>> rows) {
  outcome_.table = std::move(rows);
}

void Demo::figure(std::string key, double value) {
  outcome_.figures.emplace_back(std::move(key), value);
}

void Demo::write_txt(const std::string& name, std::string_view text) { write(name + ".txt", text); }

void Demo::write_svg(const std::string& name, const Plot& plot) {
  write(name + ".svg", encode_svg(plot));
}

void Demo::write_png(const std::string& name, const Picture& picture) {
  write(name + ".png", encode_png(picture));
}

void Demo::write_gif(const std::string& name, const Animation& animation) {
  write(name + ".gif", animation.encode_gif());
}

void Demo::write_csv(const std::string& name, const std::vector<Column>& columns) {
  std::vector<std::string> cells;
  std::size_t rows = 0;
  for (const Column& column : columns) {
    const bool plain = column.name.find_first_of(",\"\n") == std::string::npos;
    cells.push_back(plain ? column.name
                          : fmt::format("\"{}\"", replace_all(column.name, "\"", "\"\"")));
    rows = std::max(rows, column.values.size());
  }
  std::string csv = join(cells, ",") + '\n';
  for (std::size_t row = 0; row < rows; ++row) {
    std::ranges::transform(columns, cells.begin(), [&](const Column& column) {
      const bool known = row < column.values.size() && !std::isnan(column.values[row]);
      return known ? fmt::format("{:.10g}", column.values[row]) : "";
    });
    csv += join(cells, ",") + '\n';
  }
  write(name + ".csv", csv);
}

void Demo::write(const std::string& name, std::string_view content) {
  const fs::path file = out_.write(name, content);
  outcome_.files.push_back(file);
  if (file.filename() == name) return;
  say(fmt::format(
      "The {} in that folder is not as a demo left it, so it was kept. The new one is {}.", name,
      file.filename().string()));
}

}  // namespace lockstep
