#include "check/lesson_defines.hpp"

#include <algorithm>
#include <set>

#include "findings/card.hpp"
#include "support/errors.hpp"

namespace lockstep {
namespace {

/// Lets a plan be recorded, and notes what it asks to have compiled.
class DefineRecorder : public Device {
 public:
  explicit DefineRecorder(Backend backend)
      : Device({.backend = backend,
                .kind = DeviceKind::emulator,
                .limits = limits_of(kEmulatedCard),
                .features = {.doubles = true, .int64 = true, .subgroups = true},
                .subgroup_size = kModelLanes}) {}

  std::unique_ptr<Kernel> compile(const KernelSource& source) override {
    seen.try_emplace(fs::path(source.file).filename(), source.defines);
    return std::make_unique<Kernel>(Signature{});
  }

  std::map<std::string, Defines> seen;

 private:
  class NoMemory : public Memory {
   public:
    using Memory::Memory;

   private:
    void upload(std::size_t /*offset*/, std::span<const std::byte> /*from*/) override {}
    void download(std::size_t /*offset*/, std::span<std::byte> /*to*/) override {}
  };

  std::unique_ptr<Memory> make_memory(std::size_t bytes) override {
    return std::make_unique<NoMemory>(bytes);
  }
  std::unique_ptr<Submission> start(const Batch& /*batch*/) override {
    throw Unavailable("this device only notes what is compiled.");
  }
};

/// Returns false if the step cannot be planned from that folder.
bool record_launches(KernelCache& cache, const Step& step, const Case& instance,
                     const fs::path& folder) {
  Problem problem(instance, 0);
  const std::any posed = step.pose(problem);
  try {
    Plan plan(cache, problem, folder);
    step.approaches.front().record(plan, posed);
    return true;
  } catch (const KernelError&) {
    return false;
  }
}

}  // namespace

std::map<std::string, Defines> lesson_defines(const Lesson& lesson, const fs::path& folder,
                                              Backend backend) {
  KernelCache cache(std::make_unique<DefineRecorder>(backend));
  const auto& seen = static_cast<const DefineRecorder&>(cache.device()).seen;
  const std::vector<fs::path> files = exercise_files(lesson.starters, {backend});
  const auto is_seen = [&](const fs::path& file) {
    return !backend_of_file(file.filename().string()) || seen.contains(file.filename());
  };
  std::set<const Step*> unplanned;
  // Posing takes time, so a large case is tried only for a kernel that no small one launches.
  for (const auto cases : {&Step::cases, &Step::large}) {
    for (const Step& step : lesson.steps) {
      if (std::ranges::all_of(files, is_seen)) return seen;
      if (step.program || !step.approaches.front().speaks(backend) || (step.*cases).empty() ||
          unplanned.contains(&step))
        continue;
      // The starters stand in while the learner's launch.toml or a kernel cannot be read.
      const Case& instance = (step.*cases).front();
      if (!record_launches(cache, step, instance, folder) &&
          !record_launches(cache, step, instance, lesson.starters))
        unplanned.insert(&step);
    }
  }
  return seen;
}

std::vector<fs::path> lesson_include_folders(const Lesson& lesson) {
  const auto has_ranks = [](const Step& step) { return step.program && step.program->ranks; };
  if (std::ranges::none_of(lesson.steps, has_ranks)) return {};
  return programs::mpi_include_folders();
}

}  // namespace lockstep
