#include "grading/rounds.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <thread>

namespace lockstep::grading {
namespace {

using TaskGroup = std::vector<std::size_t>;

/// Starting a driver costs about as much as a lesson, so a student's lessons share a marker, unless
/// that would leave cores idle.
std::vector<TaskGroup> groups_of(const std::vector<Task>& tasks, std::size_t jobs) {
  std::map<std::pair<std::size_t, Backend>, TaskGroup> by_owner;
  for (std::size_t i = 0; i < tasks.size(); ++i)
    by_owner[{tasks[i].owner, tasks[i].backend}].push_back(i);

  std::vector<TaskGroup> groups;
  for (const auto& [owner, all] : by_owner) {
    const std::size_t pieces = std::clamp<std::size_t>(jobs / by_owner.size(), 1, all.size());
    const std::size_t first = groups.size();
    groups.resize(first + pieces);
    for (std::size_t i = 0; i < all.size(); ++i) groups[first + (i % pieces)].push_back(all[i]);
  }
  return groups;
}

}  // namespace

void run_round(const MarkerSettings& settings, const std::vector<Task>& tasks, std::size_t jobs,
               const std::function<void(std::size_t, Mark)>& deliver,
               const std::atomic<bool>& interrupted) {
  const std::vector<TaskGroup> groups = groups_of(tasks, jobs);
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  const auto take_groups = [&] {
    for (std::size_t turn = next++; turn < groups.size() && !interrupted; turn = next++) {
      const TaskGroup& group = groups[turn];
      std::vector<Exercise> exercises;
      exercises.reserve(group.size());
      for (const std::size_t task : group) exercises.push_back(tasks[task].exercise);
      const auto pass_on = [&](std::size_t index, Mark mark) {
        const std::scoped_lock lock(mutex);
        deliver(group[index], std::move(mark));
      };
      run_marker(settings, tasks[group.front()].backend, exercises, pass_on, interrupted);
    }
  };
  std::vector<std::jthread> threads(std::min(jobs, groups.size()));
  for (std::jthread& thread : threads) thread = std::jthread(take_groups);
}

std::size_t default_jobs(std::uint64_t bytes_each) {
  cpu_set_t cores;
  const std::size_t count = ::sched_getaffinity(0, sizeof cores, &cores) == 0
                                ? CPU_COUNT(&cores)
                                : std::thread::hardware_concurrency();
  const auto memory = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES)) * ::getpagesize();
  return std::max<std::size_t>(1, std::min<std::size_t>(count, memory / bytes_each));
}

}  // namespace lockstep::grading
