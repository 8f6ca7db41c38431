// The calls that put work in a queue, and those that wait for it.

#include <span>

#include "host/observers/cl_observer/observer.hpp"

namespace lockstep::cl_observer {
namespace {

/// What every clEnqueue function is told about order.
struct QueueRules {
  cl_command_queue queue;
  cl_uint count;
  const cl_event* wait_list;
  cl_event* event;
  cl_bool blocking = CL_FALSE;
};

record::Access part_of(cl_mem buffer, size_t offset, size_t bytes, bool writes) {
  const auto known = objects().buffers.find(buffer);
  if (known == objects().buffers.end()) return {};
  return {known->second.whole.memory, known->second.whole.offset + offset, bytes, writes};
}

record::Access at_address(const void* address, size_t bytes, bool writes) {
  return {record::kHostMemory, reinterpret_cast<std::uintptr_t>(address), bytes, writes};
}

void flush(const record::Call& call, Queue& queue) {
  call->add(record::Submit{queue.id});
  queue.unflushed.clear();
}

/// The queue that may still be holding a command back; null if none is.
Queue* holder_of(record::Id command) {
  for (auto& [handle, queue] : objects().queues) {
    if (queue.unflushed.contains(command)) return &queue;
  }
  return nullptr;
}

[[noreturn]] void stop_for_lack_of_flush(const char* label) {
  stop({.kind = FindingKind::hang,
        .title = "waiting for a command that was never sent",
        .label = label,
        .detail = "A driver may hold commands back until their queue is flushed, and this does not "
                  "flush it. On some devices the wait never ends.",
        .cure = "Call `flush()` on the command's queue first."});
}

void note_wait(const record::Call& call, const record::Wait& wait) {
  for (const record::Id command : call->wait(wait)) {
    const auto seconds = [&](cl_profiling_info moment) {
      cl_ulong nanoseconds = 0;
      clGetEventProfilingInfo(objects().events[command], moment, sizeof nanoseconds, &nanoseconds,
                              nullptr);
      return static_cast<double>(nanoseconds) * 1e-9;
    };
    if (call->mode() != record::Mode::free) continue;
    call->add(record::Times{command, seconds(CL_PROFILING_COMMAND_START),
                            seconds(CL_PROFILING_COMMAND_END)});
  }
}

/// `enqueue(count, wait_list, event)` makes the driver's call, and may add to `command`.
template <class Enqueue>
cl_int observe(const char* function, const QueueRules& ordering, record::Command& command,
               Enqueue enqueue) {
  const record::Call call;
  cl_event event = nullptr;
  checked(function, enqueue(ordering.count, ordering.wait_list, &event));
  // Unless the run is free, no command outlasts its call, so that the guards stop only the host.
  if (call->mode() != record::Mode::free) {
    checked(function, LOCKSTEP_CL_NEXT(clFinish)(ordering.queue));
  }

  Queue& queue = objects().queues[ordering.queue];
  command.queue = queue.id;
  if (command.work == record::Work::marker && ordering.count == 0) {
    command.after = call->pending_on(queue.id);
  }
  command.after.push_back(queue.barrier);
  for (cl_event earlier : std::span(ordering.wait_list, ordering.count)) {
    const Queue* holder = holder_of(command.after.emplace_back(objects().commands[earlier]));
    if (holder != nullptr && holder != &queue) {
      stop_for_lack_of_flush("this waits for an event of another queue");
    }
  }
  const record::Id id = call->issue(command, queue.in_order);
  queue.unflushed.insert(id);
  // Our reference is never given up, so no later event can have the same handle.
  objects().commands[event] = id;
  objects().events[id] = event;
  if (ordering.event != nullptr) clRetainEvent(*ordering.event = event);
  if (ordering.blocking == CL_TRUE) {
    flush(call, queue);
    note_wait(call, {{id}});
  }
  return CL_SUCCESS;
}

}  // namespace
}  // namespace lockstep::cl_observer

using namespace lockstep;
using namespace lockstep::cl_observer;

// The parameters have shorter names than in cl.h.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t bytes, const void* host, cl_uint count, const cl_event* list,
                            cl_event* event) {
  const record::Call call;
  record::Command command{
      .work = record::Work::upload,
      .accesses = {part_of(buffer, offset, bytes, true), at_address(host, bytes, false)}};
  return observe(__func__, {queue, count, list, event, blocking}, command, [&](auto... order) {
    return LOCKSTEP_CL_NEXT(clEnqueueWriteBuffer)(queue, buffer, blocking, offset, bytes, host,
                                                  order...);
  });
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t bytes, void* host, cl_uint count, const cl_event* list,
                           cl_event* event) {
  const record::Call call;
  record::Command command{
      .work = record::Work::download,
      .accesses = {part_of(buffer, offset, bytes, false), at_address(host, bytes, true)}};
  return observe(__func__, {queue, count, list, event, blocking}, command, [&](auto... order) {
    return LOCKSTEP_CL_NEXT(clEnqueueReadBuffer)(queue, buffer, blocking, offset, bytes, host,
                                                 order...);
  });
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem source, cl_mem target, size_t from,
                           size_t to, size_t bytes, cl_uint count, const cl_event* list,
                           cl_event* event) {
  const record::Call call;
  record::Command command{
      .work = record::Work::copy,
      .accesses = {part_of(source, from, bytes, false), part_of(target, to, bytes, true)}};
  return observe(__func__, {queue, count, list, event}, command, [&](auto... order) {
    return LOCKSTEP_CL_NEXT(clEnqueueCopyBuffer)(queue, source, target, from, to, bytes, order...);
  });
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern,
                           size_t pattern_bytes, size_t offset, size_t bytes, cl_uint count,
                           const cl_event* list, cl_event* event) {
  const record::Call call;
  record::Command command{.work = record::Work::fill,
                          .accesses = {part_of(buffer, offset, bytes, true)}};
  return observe(__func__, {queue, count, list, event}, command, [&](auto... order) {
    return LOCKSTEP_CL_NEXT(clEnqueueFillBuffer)(queue, buffer, pattern, pattern_bytes, offset,
                                                 bytes, order...);
  });
}

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t bytes, cl_uint count,
                         const cl_event* list, cl_event* event, cl_int* error) {
  const record::Call call;
  const bool writes = flags != CL_MAP_READ;
  const record::Access part = part_of(buffer, offset, bytes, writes);
  record::Command command{
      .work = (flags & CL_MAP_READ) != 0 ? record::Work::download : record::Work::marker,
      .accesses = {part}};
  void* address = nullptr;
  observe(__func__, {queue, count, list, event, blocking}, command, [&](auto... order) {
    cl_int code = CL_SUCCESS;
    address = LOCKSTEP_CL_NEXT(clEnqueueMapBuffer)(queue, buffer, blocking, flags, offset, bytes,
                                                   order..., &code);
    command.accesses.push_back(at_address(address, bytes, true));
    return code;
  });
  objects().mappings[address] = part;
  if (error != nullptr) *error = CL_SUCCESS;
  return address;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void* address, cl_uint count,
                               const cl_event* list, cl_event* event) {
  const record::Call call;
  const record::Access part = objects().mappings[address];
  record::Command command{.work = part.writes ? record::Work::upload : record::Work::marker,
                          .accesses = {part}};
  return observe(__func__, {queue, count, list, event}, command, [&](auto... order) {
    return LOCKSTEP_CL_NEXT(clEnqueueUnmapMemObject)(queue, buffer, address, order...);
  });
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint count, const cl_event* list, cl_event* event) {
  const record::Call call;
  record::Command command{.work = record::Work::kernel};
  for (const auto& [index, access] : objects().arguments[kernel])
    command.accesses.push_back(access);
  return observe(__func__, {queue, count, list, event}, command, [&](auto... order) {
    if (call->mode() == record::Mode::idle) {
      return LOCKSTEP_CL_NEXT(clEnqueueMarkerWithWaitList)(queue, order...);
    }
    return LOCKSTEP_CL_NEXT(clEnqueueNDRangeKernel)(queue, kernel, axes, offset, global, local,
                                                    order...);
  });
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint count, const cl_event* list,
                                   cl_event* event) {
  record::Command command;
  return observe(__func__, {queue, count, list, event}, command, [&](auto... order) {
    return LOCKSTEP_CL_NEXT(clEnqueueMarkerWithWaitList)(queue, order...);
  });
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint count, const cl_event* list,
                                    cl_event* event) {
  const record::Call call;
  record::Command command;
  observe(__func__, {queue, count, list, event}, command, [&](auto... order) {
    return LOCKSTEP_CL_NEXT(clEnqueueBarrierWithWaitList)(queue, order...);
  });
  objects().queues[queue].barrier = objects().events.rbegin()->first;
  return CL_SUCCESS;
}

cl_int clFlush(cl_command_queue queue) {
  const record::Call call;
  checked(__func__, LOCKSTEP_CL_NEXT(clFlush)(queue));
  flush(call, objects().queues[queue]);
  return CL_SUCCESS;
}

cl_int clFinish(cl_command_queue queue) {
  const record::Call call;
  checked(__func__, LOCKSTEP_CL_NEXT(clFinish)(queue));
  flush(call, objects().queues[queue]);
  note_wait(call, {call->pending_on(objects().queues[queue].id)});
  return CL_SUCCESS;
}

cl_int clWaitForEvents(cl_uint count, const cl_event* list) {
  const record::Call call;
  checked(__func__, LOCKSTEP_CL_NEXT(clWaitForEvents)(count, list));
  record::Wait wait;
  for (cl_event event : std::span(list, count)) {
    if (Queue* holder = holder_of(wait.commands.emplace_back(objects().commands[event]))) {
      flush(call, *holder);
    }
  }
  note_wait(call, wait);
  return CL_SUCCESS;
}

cl_int clGetEventInfo(cl_event event, cl_event_info what, size_t bytes, void* value,
                      size_t* needed) {
  const record::Call call;
  checked(__func__, LOCKSTEP_CL_NEXT(clGetEventInfo)(event, what, bytes, value, needed));
  if (what != CL_EVENT_COMMAND_EXECUTION_STATUS || value == nullptr) return CL_SUCCESS;
  const record::Id command = objects().commands[event];
  if (!call->pending().contains(command)) return CL_SUCCESS;
  if (holder_of(command) != nullptr) stop_for_lack_of_flush("this asks whether it has ended");
  cl_int& status = *static_cast<cl_int*>(value);
  // A program that asks once and carries on must not pass by luck.
  if (call->mode() != record::Mode::free && objects().polled.insert(event).second) {
    status = CL_RUNNING;
  }
  if (status == CL_COMPLETE) note_wait(call, {.commands = {command}, .limited = true});
  return CL_SUCCESS;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
