#include "emulator/tracing.hpp"

#include <algorithm>

#include "emulator/runtime/group_runner.hpp"
#include "trace/tracer.hpp"

namespace lockstep::emulator {
namespace {

/// Counts through `extent`. One number alone may do that itself. Nothing if it lies outside.
std::optional<std::uint64_t> number_within(const std::vector<std::uint32_t>& coordinates,
                                           const Extent& extent) {
  std::uint64_t number = 0;
  for (std::size_t axis = coordinates.size(); axis-- > 0;) {
    if (coordinates[axis] >= (coordinates.size() == 1 ? extent.count() : extent[axis]))
      return std::nullopt;
    number = (number * extent[axis]) + coordinates[axis];
  }
  return number;
}

/// What a launch's buffers hold, so that it can be made again.
class BufferSnapshot {
 public:
  explicit BufferSnapshot(const BoundLaunch& launch) {
    for (std::size_t id = 0; id < launch.bindings.size(); ++id) {
      const auto& [storage, offset, bytes] = launch.bindings[id];
      if (storage.begin == nullptr || launch.program->model.variables[id].space != Space::global)
        continue;
      keep(storage.begin + offset, bytes);
      if (storage.is_set != nullptr)
        keep(reinterpret_cast<std::byte*>(storage.is_set) + offset, bytes);
    }
  }

  void restore() const {
    for (const auto& [address, content] : kept_) std::ranges::copy(content, address);
  }

 private:
  void keep(std::byte* address, std::size_t bytes) {
    kept_.emplace_back(address, std::vector(address, address + bytes));
  }

  std::vector<std::pair<std::byte*, std::vector<std::byte>>> kept_;
};

struct TracedPass {
  trace::Trace trace;
  std::optional<std::uint64_t> first_faulty_group;
};

TracedPass run_traced(const BoundLaunch& launch, const trace::Trace& subject,
                      trace::Request::Keep keep, std::uint64_t max_steps) {
  GroupRunner runner(launch);
  trace::Tracer tracer(launch.program->model, launch.program->watchlist, launch.geometry,
                       runner.memory(), subject, keep);
  runner.send_events_to(tracer, max_steps);
  runner.allow_for_progress();
  std::optional<std::uint64_t> faulty;
  std::optional<Finding> fatal;
  for (std::uint64_t group = 0; group < launch.geometry.group_count() && !fatal; ++group) {
    fatal = runner.run(group);
    if (!faulty && (fatal || tracer.has_found_error())) faulty = group;
  }
  return {tracer.finish_trace(fatal), faulty};
}

}  // namespace

void on_point(GroupState* group, std::uint32_t point, const ThreadState* thread) {
  static_cast<trace::Tracer*>(group->events)->on_point(point, thread->trips, group->transfer);
}

trace::Trace trace_launch(const BoundLaunch& launch, const trace::Request& request,
                          std::uint64_t max_steps) {
  const auto extent_of = [](const auto& axes) { return Extent{axes[0], axes[1], axes[2]}; };
  trace::Trace subject{
      .backend = launch.program->model.backend,
      .shape = {extent_of(launch.geometry.groups), extent_of(launch.geometry.group_size)},
      .subgroup_size = launch.geometry.subgroup_size,
      .launch = 1};
  const auto group = number_within(request.group, subject.shape.groups);
  const auto thread = number_within(request.thread, subject.shape.group_size);
  if (!group || !thread) {
    subject.launch = 0;
    subject.group = launch.geometry.group_count();
    return run_traced(launch, subject, request.keep, max_steps).trace;
  }
  subject.group = *group;
  subject.thread = static_cast<std::uint32_t>(*thread);

  const BufferSnapshot before(launch);
  TracedPass pass = run_traced(launch, subject, request.keep, max_steps);
  // Which group is at fault is known only afterwards, and recording them all would be slow.
  if (request.group.empty() && pass.first_faulty_group.value_or(0) != 0) {
    before.restore();
    subject.group = pass.first_faulty_group.value_or(0);
    pass = run_traced(launch, subject, request.keep, max_steps);
  }
  trace::Trace& result = pass.trace;
  if (request.thread.empty() && request.keep == trace::Request::Keep::everything &&
      !result.suspects.empty())
    result.thread = result.events[result.suspects.front()].thread;
  return std::move(result);
}

}  // namespace lockstep::emulator
