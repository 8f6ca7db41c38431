#include "cudart/runtime/host_access.hpp"

#include <fmt/core.h>

#include "cudart/runtime/faults.hpp"

namespace lockstep::cudart {

Range admit_host(Runtime& runtime, const void* address, std::size_t bytes, Operation how) {
  const Allocation* allocation = runtime.memory.around(address);
  // Between our allocations nothing is mapped, and the access will crash by itself.
  if (allocation == nullptr && AddressSpace::kWindow.has(address)) return {};
  Allocation own{.kind = Allocation::Kind::pageable};
  if (allocation == nullptr) {
    const Range gap = runtime.memory.gap_around(address);
    own.begin = std::bit_cast<std::byte*>(gap.begin);
    own.bytes = gap.bytes;
    allocation = &own;
  }

  const auto* first = static_cast<const std::byte*>(address);
  // Registered memory may be only a part of something larger.
  if (allocation->kind == Allocation::Kind::registered)
    bytes =
        std::min(bytes, static_cast<std::size_t>(allocation->begin + allocation->bytes - first));
  if (const std::optional<Finding> fault =
          forbidden_on_host(*allocation, {first, first + bytes}, how))
    runtime.reporter.stop(*fault);
  const Footprint::Span room =
      runtime.scheduler.admit_host(*allocation, {first, first + bytes}, how);
  Range allowed{std::bit_cast<std::uintptr_t>(room.begin),
                static_cast<std::size_t>(room.end - room.begin)};
  if (how != Operation::read) return allowed;
  if (const std::optional<Finding> fault = runtime.unfilled.judge_read(first, bytes, allowed))
    runtime.reporter.add_if_first(*fault);
  return allowed;
}

void admit_free(Runtime& runtime, const void* address, std::string_view function) {
  runtime.unfilled.forget(address);
  const Allocation* allocation = runtime.memory.around(address);
  if (allocation == nullptr) return;
  if (allocation->kind == Allocation::Kind::registered) {
    admit_host(runtime, address, allocation->bytes, Operation::write);
    // The same addresses may soon be other memory.
    runtime.scheduler.run_everything();
    runtime.memory.release(*runtime.memory.around(address), {});
    ++Runtime::epoch;
    return;
  }
  runtime.reporter.stop(
      {.kind = FindingKind::crash,
       .place = place_of(present_call_site()),
       .title = fmt::format("`{}` is given {}", function, allocation->title()),
       .detail =
           "It did not come from the C library's heap, so this would crash or damage that heap.",
       .cure = fmt::format("This memory goes to {}.", function_that_frees(*allocation)),
       .related = allocation->history()});
}

std::string_view function_that_frees(const Allocation& allocation) {
  if (allocation.kind == Allocation::Kind::registered) return "cudaHostUnregister";
  return allocation.kind == Allocation::Kind::pinned ? "cudaFreeHost" : "cudaFree";
}

}  // namespace lockstep::cudart
