#include "host/order/activity.hpp"

#include <algorithm>
#include <map>

#include "host/order/history.hpp"

namespace lockstep::programs {
namespace {

bool may_overlap_a_transfer(const History& history, std::size_t kernel) {
  for (std::size_t other = 0; other < history.tasks().size(); ++other) {
    if (history.tasks()[other].is_transfer() &&
        !history.precedes(std::min(kernel, other), std::max(kernel, other))) {
      return true;
    }
  }
  return false;
}

std::uint64_t peak_of(const std::vector<Allocation>& allocations) {
  std::map<Moment, std::uint64_t> changes;
  for (const Allocation& each : allocations) {
    if (each.mapped) continue;
    changes[each.made] += each.memory.bytes;
    changes[each.released] -= each.memory.bytes;
  }
  std::uint64_t held = 0;
  std::uint64_t peak = 0;
  for (const auto& [moment, change] : changes) peak = std::max(peak, held += change);
  return peak;
}

/// The record may have either end of a transfer, or both.
std::uint64_t bytes_of(const Task& transfer) {
  std::uint64_t read = 0;
  std::uint64_t written = 0;
  for (const record::Access& access : transfer.command.accesses)
    (access.writes ? written : read) += access.bytes;
  return std::max(read, written);
}

bool is_beside_a_message(const History& history, const Task& kernel, Backend api) {
  const Moment end = std::min(kernel.awaited, history.entries().size());
  for (Moment now = api == Backend::cuda ? kernel.issued : kernel.submitted; now < end; ++now) {
    if (std::holds_alternative<record::Exchange>(history.entries()[now])) return true;
  }
  return false;
}

}  // namespace

Activity::Activity(const History& history, Backend api)
    : backend(api), peak_device_bytes(peak_of(history.allocations())) {
  for (const record::Build& build : history.all<record::Build>()) {
    ++builds;
    specialised_builds += build.specialised ? 1 : 0;
  }
  for (const record::Device& device : history.all<record::Device>()) {
    device_has_one_queue = device.queues == 1;
  }
  for (const record::Exchange& each : history.all<record::Exchange>())
    sent_bytes += each.sent_bytes;

  const Task* last = nullptr;
  std::set<record::Id> queues;
  std::set<Moment> waits;
  std::set<Moment> submits;
  for (std::size_t index = 0; index < history.tasks().size(); ++index) {
    const Task& task = history.tasks()[index];
    if (task.is(record::Work::marker)) continue;
    queues.insert(task.command.queue);
    waits.insert(task.awaited);
    if (task.submitted < task.awaited) submits.insert(task.submitted);
    if (task.is(record::Work::upload)) uploaded_bytes += bytes_of(task);
    if (task.is(record::Work::download)) downloaded_bytes += bytes_of(task);
    if (!task.is(record::Work::kernel)) continue;
    ++kernels;
    kernels_beside_messages += sent_bytes > 0 && is_beside_a_message(history, task, api) ? 1 : 0;
    kernels_free_to_overlap += may_overlap_a_transfer(history, index) ? 1 : 0;
    kernels_queued_ahead += last != nullptr && last->awaited > task.issued ? 1 : 0;
    last = &task;
  }
  queues_used = queues.size();
  submissions = submits.size();
  if (last == nullptr) return;
  early_waits = std::ranges::count_if(waits, [&](Moment wait) { return wait < last->issued; });
  if (last->awaited == kNever) return;
  waited_with_limit = std::get<record::Wait>(history.entries()[last->awaited]).limited;
  // CUDA sends work by itself.
  for (Moment now = api == Backend::cuda ? last->issued : last->submitted; now < last->awaited;
       ++now) {
    if (const auto* opened = std::get_if<record::Opened>(&history.entries()[now])) {
      opened_while_busy.insert(opened->file);
    }
  }
}

}  // namespace lockstep::programs
