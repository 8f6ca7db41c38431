#pragma once

// What a lesson includes to have a demo: its kernels at full size, with a result to look at.

#include <cmath>

#include "compute/buffer.hpp"
#include "course/demo_settings.hpp"
#include "course/lesson.hpp"
#include "course/npy.hpp"
#include "course/output_folder.hpp"
#include "course/plot.hpp"

namespace lockstep {

/// One column of a CSV file.
struct Column {
  std::string name;
  std::vector<double> values;
};

/// What a demo found and wrote.
struct DemoOutcome {
  std::vector<std::string> remarks;
  std::vector<std::pair<std::string, double>> figures;
  std::vector<fs::path> files;
  /// Whether any plan ran on the emulator.
  bool emulated = false;
  /// All that was streamed.
  std::string text;
  /// Shown after the remarks. The first row has the headings.
  std::vector<std::vector<std::string>> table;
};

/// What a running demo is given: a device, the kernels, and places for its results.
class Demo {
 public:
  struct Surroundings {
    /// Holds the learner's kernels, or the solutions.
    fs::path kernels;
    fs::path out;
    std::uint64_t seed = 0;
    std::function<std::unique_ptr<Device>()> open_emulator;
    std::function<void(const std::string& task, std::size_t done, std::size_t total)> show_progress;
    /// Holds the tuned versions. A handout has no such folder.
    fs::path tuned_kernels;
    /// The card that estimate() is for.
    std::string card = kVerdictCard;
    std::function<void(std::string_view text)> show_text;
  };

  Demo(std::unique_ptr<Device> device, Surroundings surroundings);

  [[nodiscard]] std::uint64_t seed() const { return surroundings_.seed; }
  /// Holds the learner's files, or the solutions.
  [[nodiscard]] const fs::path& folder() const { return surroundings_.kernels; }

  /// An empty plan with new buffers for `problem`, which must outlive it. Record launches, reset()
  /// once, and run() as often as needed: the buffers stay on the device. Keep a run well under a
  /// second. A device that lacks what the plan `needs` is replaced by the emulator.
  [[nodiscard]] Plan plan(const Problem& problem, const Features& needs = {});
  /// Another empty plan on the same buffers, apart from scratch. It needs no reset().
  [[nodiscard]] Plan sibling(const Plan& plan) const;
  /// The same, with the lesson's tuned kernels. Throws InputError if the course came without them.
  [[nodiscard]] Plan tuned_sibling(const Plan& plan) const;

  /// Overwrites one array between runs, and leaves the others on the device.
  template <class T>
  void send(const Plan& plan, Array<T> array, const std::vector<T>& values) const {
    const Region region = region_of(plan, array);
    region.memory->write(region.offset, std::as_bytes(std::span(values)));
  }
  /// Reads one array, where fetch() downloads them all.
  template <class T>
  [[nodiscard]] std::vector<T> receive(const Plan& plan, Array<T> array) const {
    const Region region = region_of(plan, array);
    std::vector<T> values(array.size);
    region.memory->read(region.offset, std::as_writable_bytes(std::span(values)));
    return values;
  }

  /// What the virtual GPU says of some launches on the learner's card. `record` is given a plan on
  /// buffers of its own, and returns a sibling with the launches. Nothing, without the emulator.
  [[nodiscard]] std::optional<Estimate> estimate(
      const Problem& problem, const std::function<Plan(const Plan&)>& record) const;

  /// For Buffer and Batch, where a plan does not serve.
  [[nodiscard]] Device& device() const { return cache_.device(); }
  [[nodiscard]] const Kernel& kernel(const std::string& name, const Defines& defines = {});

  /// Moves the progress bar. `done == total` ends it.
  void progress(const std::string& task, std::size_t done, std::size_t total) const;
  /// A sentence for the summary.
  void say(std::string sentence);
  /// Text to show at once, in whole UTF-8 characters.
  void stream(std::string_view text);
  /// A table for the summary. The first row has the headings.
  void tabulate(std::vector<std::vector<std::string>> rows);
  /// A number for --json.
  void figure(std::string key, double value);

  // Each of these writes `name` with its usual extension.
  void write_txt(const std::string& name, std::string_view text);
  void write_svg(const std::string& name, const Plot& plot);
  void write_png(const std::string& name, const Picture& picture);
  void write_gif(const std::string& name, const Animation& animation);
  /// NaN, and the end of a short column, give empty cells.
  void write_csv(const std::string& name, const std::vector<Column>& columns);
  template <class T>
  void write_npy(const std::string& name, std::vector<std::size_t> shape,
                 const std::vector<T>& values) {
    using Type = std::integral_constant<ScalarType, scalar_type_of<T>().value()>;
    const auto bytes = std::as_bytes(std::span(values));
    write(name + ".npy", encode_npy({Type::value, std::move(shape), {bytes.begin(), bytes.end()}}));
  }

  [[nodiscard]] const DemoOutcome& outcome() const { return outcome_; }

 private:
  void write(const std::string& name, std::string_view content);

  /// A plan shows where an array lies only in the commands that it records.
  template <class T>
  [[nodiscard]] Region region_of(const Plan& plan, Array<T> array) const {
    Plan never_run = sibling(plan);
    never_run.zero(array);
    return std::get<Fill>(never_run.batch().commands.front()).region;
  }

  Surroundings surroundings_;
  KernelCache cache_;
  std::unique_ptr<KernelCache> emulator_;
  OutputFolder out_;
  DemoOutcome outcome_;
};

using DemoRun = std::function<void(Demo&)>;
/// Declares the settings, refuses bad ones with InputError, and returns what is to be run. It is
/// also called just to list the settings, so it leaves the real work to that function.
using DemoDefinition = DemoRun (*)(DemoSettings&);

/// The definition for a class with a constructor from DemoSettings& and a `run(Demo&)`.
template <class Show>
DemoRun demo_of(DemoSettings& settings) {
  return [show = std::make_shared<Show>(settings)](Demo& demo) { show->run(demo); };
}

/// Gives the lesson in lessons/`folder` a demo when its course is loaded.
class DemoRegistration {
 public:
  DemoRegistration(const char* folder, DemoDefinition define);
};

/// Null if that lesson has no demo.
DemoDefinition find_demo(const std::string& folder);

/// What one of a problem's arrays holds now.
template <class T>
std::vector<T> fetch(Plan& plan, Array<T> array) {
  const Results results = plan.download();
  return {results[array].begin(), results[array].end()};
}

/// Any numbers as the doubles that plots and columns take.
template <class Range>
std::vector<double> as_doubles(const Range& values) {
  return {values.begin(), values.end()};
}

}  // namespace lockstep
