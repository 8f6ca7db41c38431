#include "emulator/runtime/group_runner.hpp"

#include <algorithm>
#include <utility>

namespace lockstep::emulator {
namespace {

using SiteKind = inspect::Site::Kind;

// A turn of a spin takes as long as many plain iterations, and the budget should end it as soon.
constexpr std::int64_t kStepsPerSpin = 15;
// A loop that is sure to end may take this many times the budget.
constexpr std::int64_t kCountedAllowance = 20;
// Room for a stray access when nothing checks it.
constexpr std::size_t kSharedSlack = 65536;

/// What a thread's last plain run has left. Fresh pages would cost more than a small launch.
struct Spares {
  Mapping shared;
  Mapping frames;
};

Spares& spares() {
  // Never destroyed, since a program's static objects may still launch kernels.
  thread_local auto* const own = new Spares;
  return *own;
}

Mapping at_least(std::size_t bytes, Mapping& spare) {
  return spare.size() >= bytes ? std::exchange(spare, {}) : Mapping(bytes);
}

}  // namespace

GroupRunner::GroupRunner(const BoundLaunch& launch)
    : launch_(launch),
      program_(*launch.program),
      narrator_(program_.model, launch.geometry),
      threads_(program_.schedule == Schedule::groups ? 1 : launch.geometry.group_threads()),
      slots_(launch.slots),
      shared_(program_.runs_in_loops()
                  ? at_least(launch.shared_bytes + kSharedSlack, spares().shared)
                  : Mapping(launch.shared_bytes + kSharedSlack)),
      shared_is_set_(program_.runs_in_loops() ? 0 : launch.shared_bytes),
      privates_(program_.private_bytes * threads_.size()),
      printer_(program_.model.backend, launch.output) {
  const inspect::Geometry& geometry = launch.geometry;
  if (program_.runs_in_loops()) {
    std::memset(shared_.data(), 0, launch.shared_bytes);
    frames_bytes_ =
        program_.kept_bytes * round_up(std::size_t{geometry.group_threads()}, kMaxLanes);
    frames_ = at_least(frames_bytes_, spares().frames);
    state_.kept = frames_.data();
  }
  for (const inspect::Site& site : program_.model.sites) {
    kinds_.push_back(site.kind);
    is_milestone_.push_back(
        site.kind == SiteKind::barrier &&
                (site.loops.empty() || program_.model.sites[site.loops.back()].is_counted)
            ? 1
            : 0);
  }
  for (const std::size_t slot : launch.shared_slots)
    slots_[slot] += reinterpret_cast<std::uintptr_t>(shared_.data());
  std::copy_n(geometry.group_size.begin(), 3, &state_.ids[kLockstepGroupSize]);
  std::copy_n(geometry.groups.begin(), 3, &state_.ids[kLockstepGroupCount]);
  state_.ids[kLockstepSubgroupSize] = geometry.subgroup_size;
  state_.ids[kLockstepDimensions] = launch.dimensions;
  std::ranges::copy(launch.global_offset, &state_.ids[kLockstepGlobalOffset]);
  state_.arguments = slots_.data();
  state_.shared = shared_.data();
  state_.runner = this;

  const auto [width, height, depth] = geometry.group_size;
  for (std::uint32_t i = 0; i < threads_.size(); ++i) {
    threads_[i] = {.group = &state_,
                   .local_id = {i % width, i / width % height, i / width / height},
                   .local_index = i,
                   .private_memory = privates_.data() + (i * program_.private_bytes)};
  }
}

GroupRunner::~GroupRunner() {
  if (!program_.runs_in_loops()) return;
  spares().shared = std::move(shared_);
  spares().frames = std::move(frames_);
}

inspect::LaunchMemory GroupRunner::memory() const {
  std::vector<inspect::Binding> bindings = launch_.bindings;
  for (std::size_t id = 0; id < bindings.size(); ++id) {
    if (program_.model.variables[id].space != Space::shared || bindings[id].bytes == 0) continue;
    bindings[id].storage = {shared_.data(), launch_.shared_bytes,
                            shared_is_set_.as<std::uint8_t>()};
  }
  return {bindings, {privates_.data(), program_.private_bytes}};
}

void GroupRunner::send_events_to(inspect::EventSink& sink, std::uint64_t max_steps) {
  max_steps_ = std::min<std::uint64_t>(max_steps, INT64_MAX / kCountedAllowance);
  state_.events = &sink;
  state_.open_requests = sink.open_requests();
}

void* GroupRunner::frame_for(const ThreadState& thread, std::size_t bytes) {
  const std::size_t stride = round_up(bytes, kFrameAlignment);
  frames_bytes_ = stride * threads_.size();
  if (frames_.size() == 0) frames_ = Mapping(frames_bytes_);
  return frames_.data() + (stride * thread.local_index);
}

std::optional<Finding> GroupRunner::run(std::uint64_t group) {
  const auto [across, down, deep] = launch_.geometry.groups;
  group_ = group;
  state_.ids[kLockstepGroupId] = static_cast<std::uint32_t>(group % across);
  state_.ids[kLockstepGroupId + 1] = static_cast<std::uint32_t>(group / across % down);
  state_.ids[kLockstepGroupId + 2] = static_cast<std::uint32_t>(group / across / down);
  if (program_.schedule == Schedule::groups) {
    program_.entry(threads_.data());
    return std::nullopt;
  }

  renew_budget();
  if (state_.events != nullptr) state_.events->begin_group(static_cast<std::uint32_t>(group));
  if (resume()) {
    for (ThreadState& thread : threads_) {
      if (thread.wait != kFinished) thread.wait = kRunnable;
    }
  } else if (program_.schedule != Schedule::rows) {
    for (ThreadState& thread : threads_) {
      thread.frame = nullptr;
      thread.wait = kRunnable;
    }
  } else if (run_group_in_step()) {
    return std::nullopt;
  }
  for (bool goes_on = true; goes_on;) {
    bool is_busy = false;
    for (std::size_t first = 0; first < threads_.size() && !fatal_; first += warp_width())
      is_busy |= run_warp(warp_at(first));
    goes_on = !fatal_ && (is_busy || release_barrier());
  }
  return std::exchange(fatal_, std::nullopt);
}

void GroupRunner::renew_budget() {
  state_.transfer.steps_left = static_cast<std::int64_t>(max_steps_);
  state_.transfer.counted_steps_left =
      (allows_for_progress_ ? kCountedAllowance : 1) * state_.transfer.steps_left;
}

bool GroupRunner::run_warp(Lanes warp) {
  const std::size_t width = launch_.geometry.subgroup_size;
  for (int turn = 0; turn < kTurnsPerVisit; ++turn) {
    bool is_busy = program_.schedule == Schedule::rows ? step_rows(warp) : step_threads(warp);
    for (std::size_t first = 0; program_.has_warp_operations && first < warp.size() && !fatal_;
         first += width) {
      is_busy |= resolve(warp.subspan(first, std::min(width, warp.size() - first)));
    }
    if (!is_busy || fatal_) return false;
  }
  return true;
}

inline bool GroupRunner::step_threads(Lanes warp) {
  bool is_busy = false;
  for (ThreadState& thread : warp) {
    if (thread.wait != kRunnable) continue;
    step(thread);
    if (fatal_) return false;
    if (thread.wait != kRunnable) continue;
    is_busy = true;
    state_.transfer.steps_left -= kStepsPerSpin;
  }
  return is_busy;
}

inline void GroupRunner::step(ThreadState& thread) {
  if (state_.events != nullptr) state_.events->switch_to(thread.local_index);
  thread.wait = kFinished;
  if (thread.frame == nullptr) {
    program_.entry(&thread);
  } else {
    (*static_cast<void (**)(void*)>(thread.frame))(thread.frame);
  }
  // A group in which threads still come to their end has not hung.
  if (thread.wait == kFinished && allows_for_progress_) renew_budget();
  // Nor has one in which they come to a barrier that no endless loop can be around.
  if (allows_for_progress_ && thread.wait < kRunnable && is_milestone_[thread.wait] != 0)
    state_.transfer.steps_left = static_cast<std::int64_t>(max_steps_);
  if (thread.wait < kRunnable && kinds_[thread.wait] >= SiteKind::loop) report_stop(thread);
}

void GroupRunner::report_stop(const ThreadState& thread) {
  fatal_ = kinds_[thread.wait] == SiteKind::loop
               ? narrator_.hang(waiter(thread), thread.trips, max_steps_)
               : narrator_.trap(waiter(thread));
}

bool GroupRunner::release_barrier() {
  const ThreadState* first = nullptr;
  std::uint64_t votes = 0;
  bool all_alike = true;
  // A barrier orders only the memory that every thread names.
  std::uint32_t reach = ~0U;
  for (const ThreadState& thread : threads_) {
    all_alike &= thread.wait == threads_[0].wait && thread.stamp == threads_[0].stamp;
    if (thread.wait == kFinished) continue;
    if (program_.has_warp_operations && waits_at(thread, SiteKind::warp_operation)) {
      fatal_ = stuck_at_mask(thread);
      return false;
    }
    if (first == nullptr) first = &thread;
    votes += thread.value;
    reach &= thread.flags;
  }
  if (first == nullptr) return false;
  if (state_.events != nullptr) {
    if (!all_alike && !state_.events->allows_divergent_barriers()) {
      report_divergence(*first);
      return false;
    }
    state_.events->on_barrier(reach & ~std::uint32_t{kLockstepWholeGrid});
  }
  if (heeds_grid_barriers_ && std::ranges::count(program_.grid_barriers, first->wait) != 0) {
    pause(*first);
    return false;
  }
  for (ThreadState& thread : threads_) {
    if (thread.wait == kFinished) continue;
    thread.wait = kRunnable;
    thread.value = votes;
  }
  return true;
}

void GroupRunner::report_divergence(const ThreadState& first) {
  const auto is_with_first = [&](const ThreadState& thread) {
    return thread.wait == first.wait && thread.stamp == first.stamp;
  };
  const auto together = std::count_if(threads_.begin(), threads_.end(), is_with_first);
  const auto stray = std::find_if_not(threads_.begin(), threads_.end(), is_with_first);
  fatal_ =
      narrator_.divergent_barrier(waiter(first), narrow<std::uint32_t>(together), waiter(*stray));
}

inspect::Waiter GroupRunner::waiter(const ThreadState& thread) const {
  const auto number = static_cast<std::uint32_t>((group_ * threads_.size()) + thread.local_index);
  return {number, thread.wait == kFinished ? std::nullopt : std::optional(thread.wait)};
}

}  // namespace lockstep::emulator
