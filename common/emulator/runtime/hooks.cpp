#include "emulator/runtime/hooks.hpp"

#include "emulator/runtime/group_runner.hpp"
#include "emulator/tracing.hpp"

namespace lockstep::emulator {
namespace {

using inspect::SiteId;

std::byte* on_access(GroupState* group, SiteId site, std::byte* address, const std::byte* base,
                     std::uint64_t stamp) {
  return group->events->on_access(site, {address, base}, stamp, group->transfer);
}

void on_copy(GroupState* group, SiteId write, std::byte* to, std::byte* to_base,
             std::uint64_t bytes, std::uint64_t stamp, SiteId read, std::byte* from,
             std::byte* from_base) {
  group->events->on_copy(read, write, {from, from_base}, {to, to_base}, bytes, stamp,
                         group->transfer);
}

void on_fill(GroupState* group, SiteId write, std::byte* to, std::byte* to_base,
             std::uint64_t bytes, std::uint64_t stamp, std::uint32_t value) {
  group->events->on_fill(write, {to, to_base}, static_cast<std::byte>(value), bytes, stamp,
                         group->transfer);
}

void on_branch(GroupState* group, SiteId site, std::uint64_t stamp, std::uint32_t direction) {
  group->events->on_branch(site, stamp, direction);
}

void on_block(GroupState* group, std::uint32_t block, std::uint64_t stamp) {
  group->events->on_block(block, stamp, group->transfer);
}

std::int64_t on_iteration(GroupState* group, std::uint32_t loop, std::uint64_t stamp,
                          std::uint32_t trips, std::int64_t gap) {
  return group->events->on_iteration(loop, stamp, trips, gap);
}

void on_declare(GroupState* group, SiteId site) { group->events->on_declaration(site); }

void on_use(GroupState* group, SiteId site, std::uint32_t origin) {
  group->events->on_unset_use(site, static_cast<inspect::Origin>(origin));
}

void on_arithmetic(GroupState* group, SiteId site) {
  group->events->on_arithmetic(site, group->transfer);
}

std::uint64_t on_copy_start(GroupState* group, SiteId site, std::uint64_t event,
                            std::uint64_t digest) {
  return group->events->on_copy_start(site, event, digest);
}

void on_copy_end(GroupState* group) { group->events->on_copy_end(); }

void on_copy_wait(GroupState* group, std::uint64_t event) { group->events->on_copy_wait(event); }

void on_fence(GroupState* group, std::uint32_t reach) { group->events->on_fence(reach); }

void on_print_value(GroupState* group, std::uint32_t kind, std::uint64_t bits) {
  group->runner->printer().add(static_cast<PrintKind>(kind), bits);
}

void on_print(GroupState* group, const char* format) { group->runner->printer().print(format); }

void* on_heap(GroupState* group, std::uint64_t bytes, void* freed) {
  return group->runner->launch().heap(bytes, freed);
}

void* on_frame(ThreadState* thread, std::uint64_t bytes) {
  return thread->frame = thread->group->runner->frame_for(*thread, bytes);
}

}  // namespace

std::vector<std::pair<std::string_view, void*>> hooks() {
  const auto address = [](auto* function) { return reinterpret_cast<void*>(function); };
  return {{"lockstep_access", address(on_access)},
          {"lockstep_copy", address(on_copy)},
          {"lockstep_fill", address(on_fill)},
          {"lockstep_branch", address(on_branch)},
          {"lockstep_declare", address(on_declare)},
          {"lockstep_use", address(on_use)},
          {"lockstep_fence", address(on_fence)},
          {"lockstep_print_value", address(on_print_value)},
          {"lockstep_block", address(on_block)},
          {"lockstep_iteration", address(on_iteration)},
          {"lockstep_print", address(on_print)},
          {"lockstep_heap", address(on_heap)},
          {"lockstep_frame", address(on_frame)},
          {"lockstep_arithmetic", address(on_arithmetic)},
          {"lockstep_copy_start", address(on_copy_start)},
          {"lockstep_copy_end", address(on_copy_end)},
          {"lockstep_copy_wait", address(on_copy_wait)},
          {"lockstep_point", address(on_point)}};
}

}  // namespace lockstep::emulator
