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

  /// For Buffer and Batch, where a plan does not serve.
  [[nodiscard]] Device& device() const { return cache_.device(); }
  [[nodiscard]] const Kernel& kernel(const std::string& name, const Defines& defines = {});

  /// Moves the progress bar. `done == total` ends it.
  void progress(const std::string& task, std::size_t done, std::size_t total) const;
  /// A sentence for the summary.
  void say(std::string sentence);
  /// A number for --json.
  void figure(std::string key, double value);

  // Each of these writes `name` with its usual extension.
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
