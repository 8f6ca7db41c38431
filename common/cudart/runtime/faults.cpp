#include "cudart/runtime/faults.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <bit>

#include "support/text.hpp"

namespace lockstep::cudart {
namespace {

std::string_view verb_for(Operation how) {
  if (how == Operation::atomic) return "atomically updates";
  return how == Operation::read ? "reads" : "writes";
}

std::string subject_for(const Work& work) {
  return work.kind == record::Work::kernel ? fmt::format("the kernel `{}`", work.name)
                                           : "this " + work.name;
}

std::string byte_of(const Allocation& allocation, const std::byte* address) {
  return fmt::format("byte {}",
                     with_commas(static_cast<std::uint64_t>(address - allocation.begin)));
}

std::vector<Related> with_history(Related first, const Allocation& allocation) {
  std::vector<Related> lines = allocation.history();
  lines.insert(lines.begin(), std::move(first));
  return lines;
}

}  // namespace

Finding race_between_streams(const Work& later, const Work& earlier, const Footprint::Clash& clash,
                             const Allocation& allocation) {
  const bool has_default = later.stream == 0 || earlier.stream == 0;
  return {
      .kind = FindingKind::race,
      .place = place_of(later.site),
      .title = "race between streams on " + allocation.title(),
      .label = fmt::format("{} {} {}", subject_for(later), verb_for(clash.mine),
                           byte_of(allocation, clash.address)),
      .detail = has_default ? "A non-blocking stream is not ordered with the default stream, so "
                              "either may go first."
                            : "Nothing orders the two streams, so either may go first.",
      .cure =
          "Put both in one stream. Or call cudaEventRecord in the first stream after its work, and "
          "cudaStreamWaitEvent in the second before its own.",
      .related = with_history(
          {place_of(earlier.site), fmt::format("{} {} it, in another stream", subject_for(earlier),
                                               verb_for(clash.theirs))},
          allocation),
      .code = FindingCode::between_commands};
}

Finding race_with_host(const Work& work, const Footprint::Clash& clash,
                       const Allocation& allocation) {
  const bool reads = clash.mine == Operation::read;
  const bool is_pageable = allocation.kind == Allocation::Kind::pageable;
  return {
      .kind = FindingKind::race,
      .place = place_of(present_call_site()),
      .title = reads ? "a result is read before the wait for it"
                     : "memory is changed while it is still in use",
      .label = fmt::format("the host {} {}", verb_for(clash.mine),
                           is_pageable
                               ? "the destination of a copy"
                               : byte_of(allocation, clash.address) + " of " + allocation.title()),
      .detail = fmt::format(
          "{} only puts work in a stream and returns, and the host has not "
          "waited for that work since.{}",
          work.kind == record::Work::kernel ? "A launch" : work.name,
          is_pageable
              ? " With pageable memory a driver often does wait, but CUDA does not promise it."
              : ""),
      .cure =
          "Wait first, with cudaStreamSynchronize on that stream, cudaEventSynchronize on an event "
          "recorded after the work, or cudaDeviceSynchronize.",
      .related = {{place_of(work.site), fmt::format("{} {} it, and may not have ended",
                                                    subject_for(work), verb_for(clash.theirs))}},
      .code = FindingCode::with_host};
}

Finding use_after_free(const Allocation& allocation) {
  return {.kind = FindingKind::out_of_bounds,
          .title = fmt::format("{} is used after it is freed", allocation.title()),
          .cure =
              "Free it after its last use. Setting the pointer to nullptr then makes a later use "
              "plain.",
          .related = allocation.history(),
          .code = FindingCode::use_after_free};
}

std::optional<Finding> forbidden_on_host(const Allocation& allocation, Footprint::Span access,
                                         Operation how) {
  const auto count = static_cast<std::size_t>(access.end - access.begin);
  if (!allocation.freed && allocation.is_on_both_sides() && allocation.holds(access.begin, count))
    return std::nullopt;
  Finding finding{.kind = FindingKind::out_of_bounds, .related = allocation.history()};
  if (allocation.kind == Allocation::Kind::shadow) {
    finding.title = fmt::format("the host uses the device's variable {}", allocation.title());
    finding.detail =
        "In host code that name is only a handle. The kernels' variable is elsewhere, on the "
        "device.";
    finding.cure = "Use cudaMemcpyToSymbol and cudaMemcpyFromSymbol, or declare it `__managed__`.";
  } else if (allocation.kind == Allocation::Kind::device) {
    finding.code = FindingCode::device_pointer;
    finding.title = "the host uses a device pointer";
    finding.detail =
        "That address is in the device's memory. With a GPU, this is a segmentation fault.";
    finding.cure =
        "Keep an array on the host too, and move the data with cudaMemcpy. Or allocate with "
        "cudaMallocManaged, which both sides can use.";
  } else if (allocation.freed) {
    finding = use_after_free(allocation);
  } else {
    finding.code = FindingCode::past_bounds;
    finding.title = "out of bounds in " + allocation.title();
    finding.detail = fmt::format(
        "It uses {}.", bytes_within(access.begin, count, allocation.begin, allocation.bytes));
    finding.cure = "Check the index, and that the size was given in bytes: `n * sizeof(float)`.";
  }
  finding.place = place_of(present_call_site());
  finding.label = fmt::format("the host {} {}", verb_for(how), counted(count, "byte"));
  return finding;
}

std::optional<Finding> forbidden_on_device(const void* pointer, const Allocation* allocation) {
  if (allocation != nullptr && allocation->freed) return use_after_free(*allocation);
  if (allocation != nullptr && allocation->kind != Allocation::Kind::shadow) return std::nullopt;
  Finding finding{.kind = FindingKind::out_of_bounds};
  if (allocation != nullptr) {
    finding.title = fmt::format("a kernel is given the host's handle for {}", allocation->title());
    finding.detail =
        "In host code, the address of a device variable is not its address on the device.";
    finding.cure =
        "Use the variable by name inside the kernel, or ask cudaGetSymbolAddress for a pointer.";
  } else if (pointer == nullptr) {
    finding.code = FindingCode::null_pointer;
    finding.title = "a kernel uses a null pointer";
    finding.cure = "See that cudaMalloc was given this pointer's address, and that it succeeded.";
  } else if (is_mapped(pointer)) {
    finding.code = FindingCode::host_pointer;
    finding.title = "a kernel uses a host pointer";
    finding.detail = "That address is in the host's own memory, which a GPU cannot reach.";
    finding.cure =
        "Allocate with cudaMalloc, copy the data there, and use that pointer. Copying a struct "
        "does not copy what its pointers point to.";
  } else {
    finding.code = FindingCode::stray_pointer;
    finding.title = "a kernel uses a stray pointer";
    finding.detail = "That address is in no allocation.";
    finding.cure =
        "See that cudaMalloc has set the pointer, and that any offset counts elements, not bytes.";
  }
  return finding;
}

std::string bytes_within(const std::byte* first, std::size_t count, const std::byte* begin,
                         std::size_t bytes) {
  if (first < begin)
    return fmt::format("memory that starts {} before the allocation",
                       counted(static_cast<std::uint64_t>(begin - first), "byte"));
  if (first == begin)
    return fmt::format("{}, and there are only {}", counted(count, "byte"), with_commas(bytes));
  return fmt::format("{} from byte {} on, and there are only {} in all", counted(count, "byte"),
                     with_commas(static_cast<std::uint64_t>(first - begin)), with_commas(bytes));
}

bool is_mapped(const void* pointer) {
  const auto page = static_cast<std::uintptr_t>(::getpagesize());
  return ::msync(std::bit_cast<void*>(std::bit_cast<std::uintptr_t>(pointer) / page * page), 1,
                 MS_ASYNC) == 0;
}

}  // namespace lockstep::cudart
