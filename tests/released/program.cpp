// Uses each library that version 0.1 installed, by the names and paths that it had then.

#include <iostream>

#include "compute/driver.hpp"
#include "course/checker.hpp"
#include "course/handout.hpp"
#include "course/mistakes.hpp"
#include "course/mutations.hpp"
#include "course/scaffold.hpp"
#include "course/tunings.hpp"
#include "course/verifier.hpp"
#include "course/workbench.hpp"
#include "course/workspace.hpp"
#include "programs/history/activity.hpp"
#include "programs/history/hazards.hpp"
#include "programs/record/recorder.hpp"

namespace {

using namespace lockstep;

bool finds_a_race() {
  const record::Command write{
      .queue = 1, .work = record::Work::fill, .accesses = {{1, 0, 4, true}}};
  const programs::History history({record::Queue{}, record::Memory{4}, write, write});
  const programs::Hazards hazards(history, Backend::cuda,
                                  [](const record::Origin&) { return std::vector<Place>(); });
  return !history.precedes(0, 1) && hazards.race() &&
         programs::Activity(history, Backend::cuda).queues_used == 1;
}

bool passes_a_lesson() {
  const Catalogue catalogue;
  const Lesson& lesson = catalogue.find("1");
  Checker checker(Backend::cuda, {}, [](Backend backend, const DeviceOptions& options) {
    return open_device(backend, options);
  });
  const Verdict verdict = checker.check(lesson, {.folder = lesson.solutions, .seed = 1});

  const TemporaryFolder folder;
  const Workspace workspace(folder.path() / "workspace", catalogue, [](const std::string&) {});
  workspace.record(verdict);
  write_handout(catalogue, {&lesson}, folder.path() / "handout");
  const Workbench workbench(open_device(Backend::cuda));
  return workspace.progress().read().lessons.at(lesson.folder).passed.contains(Backend::cuda) &&
         TuningFile(workspace.folder(), {}).read().empty() &&
         verify_materials(lesson).front().holds &&
         !listed_mistakes(lesson, Backend::cuda).empty() &&
         without_each_barrier("__syncthreads();").size() == 1 &&
         !scaffold_lesson(folder.path() / "course", "mine").files.empty() &&
         workbench.device().info().limits.group_threads > 0;
}

}  // namespace

int main() try {
  std::cout << (finds_a_race() && passes_a_lesson() ? "works" : "broken") << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
