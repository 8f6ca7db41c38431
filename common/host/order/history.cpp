#include "host/order/history.hpp"

#include <algorithm>
#include <map>
#include <ranges>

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
  std::vector<const Timestamp*> after;
  // The last that a command names is the one before it on its queue.
  for (const record::Id id : std::views::reverse(command.after))
    after.push_back(&tasks_[id - 1].order);
  unawaited_.push_back(tasks_.size());
  tasks_.push_back({.command = command, .issued = now, .order = order_.issue(after)});
}

void History::add(const record::Wait& wait, Moment now) {
  if (wait.commands.empty()) return;
  for (const record::Id id : wait.commands) order_.wait_for(tasks_[id - 1].order);
  std::erase_if(unawaited_, [&](std::size_t index) {
    if (order_.host().covers(tasks_[index].order)) tasks_[index].awaited = now;
    return tasks_[index].awaited != kNever;
  });
}

bool History::precedes(std::size_t earlier, std::size_t later) const {
  return earlier < later && tasks_[later].order.covers(tasks_[earlier].order);
}

}  // namespace lockstep::programs
