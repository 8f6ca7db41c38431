#include "cudart/runtime/copies.hpp"

#include <fmt/core.h>

#include "cudart/runtime/faults.hpp"
#include "cudart/runtime/graphs.hpp"
#include "cudart/runtime/host_heap.hpp"
#include "support/text.hpp"

namespace lockstep::cudart {
namespace {

constexpr std::array kKindNames{"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"};
constexpr const char* kHostMemory = "host memory";
constexpr const char* kSizeCure =
    "Sizes count bytes, as in `n * sizeof(float)`, in the allocation as well as here. An offset "
    "added to a pointer counts elements.";

/// A side that has been looked up.
struct End {
  std::byte* first = nullptr;
  std::size_t pitch = 0;
  /// From the first byte to the last.
  std::size_t extent = 0;
  /// Null for the program's own, pageable memory.
  const Allocation* allocation = nullptr;
  Operation how = Operation::read;

  [[nodiscard]] bool is(Allocation::Kind kind) const {
    return allocation != nullptr && allocation->kind == kind;
  }
  [[nodiscard]] bool is_on_device() const {
    return is(Allocation::Kind::device) || is(Allocation::Kind::managed);
  }
  [[nodiscard]] std::string_view role() const {
    return how == Operation::read ? "source" : "destination";
  }
  [[nodiscard]] std::string_view verb() const {
    return how == Operation::read ? "reads" : "writes";
  }
  [[nodiscard]] std::byte* row(std::size_t y) const { return first + (y * pitch); }
  /// Null unless the inspector follows what has been written there.
  [[nodiscard]] std::byte* flags(std::size_t y) const {
    return allocation == nullptr || allocation->is_set.size() == 0
               ? nullptr
               : allocation->is_set.data() + (row(y) - allocation->begin);
  }
};

End look_up(Runtime& runtime, const Side& side, Block block, Operation how) {
  End end{static_cast<std::byte*>(const_cast<void*>(side.address)), side.pitch, 0,
          runtime.memory.around(side.address), how};
  if (side.pitch < block.width) {
    runtime.refuse_argument(
        cudaErrorInvalidPitchValue,
        fmt::format("rows of {} and a {} pitch of {}", counted(block.width, "byte"), end.role(),
                    with_commas(side.pitch)),
        "A pitch is the bytes from one row to the next: cudaMallocPitch's result, or `columns * "
        "sizeof(float)` for a plain array.");
  }
  if (__builtin_mul_overflow(block.height - 1, side.pitch, &end.extent) ||
      __builtin_add_overflow(end.extent, block.width, &end.extent))
    end.extent = SIZE_MAX;
  if (end.is(Allocation::Kind::shadow)) {
    runtime.refuse_argument(cudaErrorInvalidValue,
                            fmt::format("the host's handle for {}", end.allocation->title()),
                            "Use cudaMemcpyToSymbol or cudaMemcpyFromSymbol, or ask "
                            "cudaGetSymbolAddress for a pointer.");
  }
  if (end.allocation == nullptr && !is_mapped(side.address)) {
    runtime.refuse(
        cudaErrorInvalidValue,
        {.kind = FindingKind::out_of_bounds,
         .title = fmt::format("the {} of {} is a {} pointer", end.role(), runtime.function,
                              side.address == nullptr ? "null" : "stray"),
         .cure = "See that the pointer's allocation has happened and succeeded, and that any "
                 "offset counts elements, not bytes."});
  }
  return end;
}

[[noreturn]] void refuse_overrun(Runtime& runtime, const std::string& where,
                                 const std::string& label, std::vector<Related> related) {
  runtime.refuse(
      cudaErrorInvalidValue,
      {.kind = FindingKind::out_of_bounds,
       .title = fmt::format("{} goes past the end of {}", runtime.function, where),
       .label = label,
       .detail = where == kHostMemory
                     ? "NVIDIA's runtime would not notice, and would go on into whatever follows."
                     : "",
       .cure = kSizeCure,
       .related = std::move(related)});
}

void require_room(Runtime& runtime, const End& end, std::size_t room) {
  if (end.allocation != nullptr) {
    require_inside(runtime, *end.allocation, end.first, end.extent, end.verb());
    return;
  }
  const std::optional<HeapBlock> block = heap_block_at(end.first);
  if (block && end.extent > block->bytes - static_cast<std::size_t>(end.first - block->begin)) {
    std::vector<Related> related{
        {place_of(call_site_at(block->maker)), counted(block->bytes, "byte") + " allocated here"}};
    if (related[0].place.line == 0) related.clear();
    refuse_overrun(runtime, kHostMemory,
                   fmt::format("it {} {}", end.verb(),
                               bytes_within(end.first, end.extent, block->begin, block->bytes)),
                   related);
  }
  if (end.extent > room) {
    refuse_overrun(
        runtime, kHostMemory,
        fmt::format("it {} {}", end.verb(), bytes_within(end.first, end.extent, end.first, room)),
        {});
  }
}

void require_direction(Runtime& runtime, const End& to, const End& from, cudaMemcpyKind kind) {
  if (kind == cudaMemcpyDefault) return;
  if (static_cast<std::size_t>(kind) >= kKindNames.size())
    runtime.refuse_argument(cudaErrorInvalidMemcpyDirection, "no direction",
                            "The last argument is one such as cudaMemcpyHostToDevice.");
  // Pinned and managed memory can stand on either side.
  const auto fits = [](const End& end, bool on_device) {
    return on_device ? end.allocation != nullptr : !end.is(Allocation::Kind::device);
  };
  const bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  if (fits(to, to_device) && fits(from, from_device)) return;

  const auto title = [](const End& end) {
    return end.allocation != nullptr ? end.allocation->title() : kHostMemory;
  };
  const std::size_t actual = (from.is_on_device() ? 2 : 0) + (to.is_on_device() ? 1 : 0);
  Finding finding{
      .kind = FindingKind::bad_launch,
      .title = fmt::format("{} is given the wrong direction", runtime.function),
      .label = fmt::format("{}, from {} to {}", kKindNames[kind], title(from), title(to)),
      .cure = fmt::format("The destination comes first and the source second. If they are right, "
                          "the direction is {}.",
                          kKindNames[actual])};
  if (actual == cudaMemcpyHostToHost)
    finding.cure =
        "Neither pointer is from cudaMalloc. Pass the device pointer itself: `d_x`, and not "
        "`&d_x`.";
  runtime.refuse(cudaErrorInvalidValue, finding);
}

WorkPointer issue(Runtime& runtime, Work work, std::initializer_list<End> ends, Block block,
                  std::optional<cudaStream_t> stream) {
  work.name = runtime.function;
  work.site = runtime.site;
  std::vector<record::Access> accesses;
  for (const End& end : ends) {
    if (end.allocation == nullptr && stream && end.how == Operation::write) {
      AddressSpace::watch(end.first, end.extent);
      for (std::size_t y = 0; y < block.height; ++y)
        work.footprint.add(end.how, {end.row(y), end.row(y) + block.width});
    }
    if (end.allocation == nullptr) continue;
    accesses.push_back({end.allocation->traced,
                        static_cast<std::size_t>(end.first - end.allocation->begin), end.extent,
                        end.how == Operation::write});
    for (std::size_t y = 0; y < block.height; ++y)
      work.footprint.add(end.how, {end.row(y), end.row(y) + block.width});
  }
  return runtime.scheduler.issue(runtime.stream(stream.value_or(nullptr)), std::move(work),
                                 std::move(accesses));
}

void carry_out(const End& to, const End& from, Block block) {
  for (std::size_t y = 0; y < block.height; ++y) {
    std::memmove(to.row(y), from.row(y), block.width);
    if (to.flags(y) == nullptr) continue;
    if (from.flags(y) != nullptr) {
      std::memmove(to.flags(y), from.flags(y), block.width);
    } else {
      std::memset(to.flags(y), 1, block.width);
    }
  }
}

/// Has the host's reads watched, if a download leaves part of a heap block or of pinned memory
/// unset.
void note_download(Runtime& runtime, const End& to, const End& from, Block block,
                   const CallSite& site) {
  if (!runtime.reporter.settings().inspect || block.height != 1 || !from.is_on_device()) return;
  std::span<const std::byte> whole;
  if (to.is(Allocation::Kind::pinned)) {
    whole = {to.allocation->begin, to.allocation->bytes};
  } else if (const std::optional<HeapBlock> found = heap_block_at(to.first)) {
    whole = {found->begin, found->bytes};
  }
  if (!whole.empty())
    runtime.unfilled.note_download(whole, {to.first, block.width}, from.flags(0), site);
}

record::Work kind_of(const End& to, const End& from) {
  if (to.is_on_device() == from.is_on_device()) return record::Work::copy;
  return to.is_on_device() ? record::Work::upload : record::Work::download;
}

}  // namespace

void require_inside(Runtime& runtime, const Allocation& allocation, const std::byte* first,
                    std::size_t bytes, std::string_view verb) {
  if (allocation.freed) {
    Finding finding = use_after_free(allocation);
    finding.label = fmt::format("{} {} it", runtime.function, verb);
    runtime.refuse(cudaErrorInvalidValue, finding);
  }
  if (allocation.holds(first, bytes)) return;
  refuse_overrun(
      runtime, allocation.title(),
      fmt::format("it {} {}", verb, bytes_within(first, bytes, allocation.begin, allocation.bytes)),
      allocation.history());
}

const Allocation& variable_of(Runtime& runtime, const void* symbol) {
  if (const std::byte* address = runtime.kernels.variable_named_by(symbol))
    return *runtime.memory.around(address);
  runtime.refuse_argument(
      cudaErrorInvalidSymbol, "something that is no device variable",
      "Pass a `__device__` or `__constant__` variable itself, with no `&` and no quotation marks. "
      "Memory from cudaMalloc takes a plain cudaMemcpy.");
}

void issue_copy(Runtime& runtime, Side to, Side from, Block block, cudaMemcpyKind kind,
                std::optional<cudaStream_t> stream) {
  if (block.width == 0 || block.height == 0) return;
  const auto again = [=](Runtime& later, cudaStream_t lane) {
    issue_copy(later, to, from, block, kind, lane);
  };
  if (Captures::instance().add(runtime, stream, again)) return;
  const End target = look_up(runtime, to, block, Operation::write);
  const End source = look_up(runtime, from, block, Operation::read);
  require_direction(runtime, target, source, kind);
  require_room(runtime, target, to.room);
  require_room(runtime, source, from.room);

  const bool is_lent =
      target.is(Allocation::Kind::registered) || source.is(Allocation::Kind::registered);
  const auto action = [=, &runtime, was_ending = runtime.is_ending](Work& work) {
    if (is_lent && runtime.is_ending != was_ending) return Outcome{};
    carry_out(target, source, block);
    note_download(runtime, target, source, block, work.site);
    return Outcome{};
  };
  // Only what CUDA promises is waited for, though its drivers often wait for more. An Async copy
  // blocks if it never leaves the host. A plain one blocks unless it stays on the device, or is
  // staged: from pageable memory it waits for earlier work, and may return before it has arrived.
  const bool stays_on_host = !target.is_on_device() && !source.is_on_device();
  const bool ends_on_device = target.is(Allocation::Kind::device);
  const bool is_staged = ends_on_device && source.allocation == nullptr;
  const bool stays_on_device = ends_on_device && source.is(Allocation::Kind::device);
  if (!stream && is_staged) runtime.scheduler.wait(runtime.scheduler.tail(runtime.stream(nullptr)));
  const WorkPointer work = issue(runtime, {.kind = kind_of(target, source), .action = action},
                                 {target, source}, block, stream);
  if (stream ? stays_on_host : !stays_on_device && !is_staged) {
    runtime.scheduler.wait(work);
  } else if (source.allocation == nullptr || target.allocation == nullptr) {
    // The program's own memory may be gone by the time that it waits.
    runtime.scheduler.run(*work);
  }
}

void issue_fill(Runtime& runtime, Side to, int value, Block block,
                std::optional<cudaStream_t> stream) {
  if (block.width == 0 || block.height == 0) return;
  const auto again = [=](Runtime& later, cudaStream_t lane) {
    issue_fill(later, to, value, block, lane);
  };
  if (Captures::instance().add(runtime, stream, again)) return;
  const End target = look_up(runtime, to, block, Operation::write);
  if (target.allocation == nullptr) {
    runtime.refuse_argument(
        cudaErrorInvalidValue, "a host pointer",
        "Use memset on the host's memory. For the device's, pass `d_x` and not `&d_x`.");
  }
  require_room(runtime, target, to.room);
  const auto action = [=, &runtime, was_ending = runtime.is_ending](Work& /*work*/) {
    if (target.is(Allocation::Kind::registered) && runtime.is_ending != was_ending)
      return Outcome{};
    for (std::size_t y = 0; y < block.height; ++y) {
      std::memset(target.row(y), value, block.width);
      if (target.flags(y) != nullptr) std::memset(target.flags(y), 1, block.width);
    }
    return Outcome{};
  };
  const WorkPointer work =
      issue(runtime, {.kind = record::Work::fill, .action = action}, {target}, block, stream);
  // Even plain cudaMemset returns at once, unless the memory is pinned.
  if (!stream && !target.is_on_device()) runtime.scheduler.wait(work);
}

}  // namespace lockstep::cudart
