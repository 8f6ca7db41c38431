#include "programs/history/history.hpp"

#include <algorithm>
#include <map>

namespace lockstep::programs {

History::History(std::vector<record::Entry> entries) : entries_(std::move(entries)) {
  std::map<record::Id, std::vector<std::size_t>> unsubmitted;
  for (Moment now = 0; now < entries_.size(); ++now) {
    const record::Entry* entry = &entries_[now];
    if (const auto* command = std::get_if<record::Command>(entry)) {
      unsubmitted[command->queue].push_back(tasks_.size());
      add(*command, now);
    } else if (const auto* wait = std::get_if<record::Wait>(entry)) {
      add(*wait, now);
    } else if (const auto* submit = std::get_if<record::Submit>(entry)) {
      for (const std::size_t task : unsubmitted[submit->queue]) tasks_[task].submitted = now;
      unsubmitted.erase(submit->queue);
    } else if (const auto* times = std::get_if<record::Times>(entry)) {
      tasks_[times->command - 1].times = *times;
    } else if (const auto* memory = std::get_if<record::Memory>(entry)) {
      allocations_.push_back({.memory = *memory, .mapped = memory->on_host, .made = now});
    } else if (const auto* mapped = std::get_if<record::Mapped>(entry)) {
      allocations_[mapped->memory - 1].mapped = true;
    } else if (const auto* release = std::get_if<record::Release>(entry)) {
      allocations_[release->memory - 1].released = now;
    }
  }
}

void History::add(const record::Command& command, Moment now) {
  const std::size_t index = tasks_.size();
  tasks_.push_back({.command = command, .issued = now});
  ancestors_.emplace_back((index / 64) + 1);
  // Latest first, since those mostly bring the others with them.
  std::vector<record::Id> after = command.after;
  std::ranges::sort(after, std::greater{});
  for (const record::Id id : after) {
    const std::size_t earlier = id - 1;
    if (is_ancestor(earlier, index)) continue;
    std::vector<std::uint64_t>& bits = ancestors_[index];
    std::transform(ancestors_[earlier].begin(), ancestors_[earlier].end(), bits.begin(),
                   bits.begin(), std::bit_or{});
    bits[earlier / 64] |= std::uint64_t{1} << (earlier % 64);
  }
}

void History::add(const record::Wait& wait, Moment now) {
  for (std::vector<record::Id> open = wait.commands; !open.empty();) {
    Task& task = tasks_[open.back() - 1];
    open.pop_back();
    if (task.awaited != kNever) continue;
    task.awaited = now;
    open.insert(open.end(), task.command.after.begin(), task.command.after.end());
  }
}

bool History::is_ancestor(std::size_t earlier, std::size_t later) const {
  return ((ancestors_[later][earlier / 64] >> (earlier % 64)) & 1) != 0;
}

bool History::precedes(std::size_t earlier, std::size_t later) const {
  return earlier < later &&
         (tasks_[earlier].awaited < tasks_[later].issued || is_ancestor(earlier, later));
}

}  // namespace lockstep::programs
