#include "cudart/runtime/library_call.hpp"

#include <fmt/core.h>

#include "cudart/runtime/faults.hpp"
#include "cudart/runtime/graphs.hpp"
#include "support/text.hpp"

namespace lockstep::cudart {
namespace {

/// An operand that has been looked up.
struct Placed {
  Operand operand;
  const Allocation* allocation = nullptr;

  [[nodiscard]] const std::byte* run(std::size_t i) const {
    return static_cast<const std::byte*>(operand.address) + (i * operand.stride_bytes);
  }
  /// Empty unless the inspector follows what has been written there.
  [[nodiscard]] std::span<std::byte> flags(std::size_t i) const {
    if (allocation->is_set.size() == 0) return {};
    return {allocation->is_set.data() + (run(i) - allocation->begin), operand.run_bytes};
  }
};

Placed place(Runtime& runtime, Operand operand) {
  if (operand.stride_bytes == operand.run_bytes)
    operand.run_bytes *= std::exchange(operand.runs, 1);
  const Placed placed{operand, runtime.memory.around(operand.address)};
  const Allocation* home = placed.allocation;
  if (home == nullptr || home->kind == Allocation::Kind::shadow) {
    runtime.refuse(
        cudaErrorInvalidValue,
        {.kind = FindingKind::out_of_bounds,
         .title = fmt::format("{} is given a {} pointer for `{}`", runtime.function,
                              operand.address == nullptr ? "null" : "host", operand.name),
         .cure = "The library works on the device. Give it memory from cudaMalloc."});
  }
  if (home->freed) {
    Finding finding = use_after_free(*home);
    finding.label = fmt::format("{} takes it as `{}`", runtime.function, operand.name);
    runtime.refuse(cudaErrorInvalidValue, finding);
  }
  const std::size_t extent = ((operand.runs - 1) * operand.stride_bytes) + operand.run_bytes;
  if (home->holds(placed.run(0), extent)) return placed;
  runtime.refuse(
      cudaErrorInvalidValue,
      {.kind = FindingKind::out_of_bounds,
       .title = fmt::format("{} goes past the end of `{}`", runtime.function, operand.name),
       .label = "it uses " + bytes_within(placed.run(0), extent, home->begin, home->bytes),
       .cure = "Check the sizes and strides. In cuBLAS a matrix is stored column by "
               "column, and its leading dimension is the length of a column.",
       .related = home->history()});
}

std::optional<Finding> unset_input(const Placed& input, const Work& work) {
  for (std::size_t i = 0; i < input.operand.runs; ++i) {
    const std::span<std::byte> flags = input.flags(i);
    const auto unset = std::ranges::find(flags, std::byte{0});
    if (unset == flags.end()) continue;
    return Finding{
        .kind = FindingKind::uninitialized,
        .place = place_of(work.site),
        .title = fmt::format("{} reads `{}` before anything has written it", work.name,
                             input.operand.name),
        .label = fmt::format("byte {} was never set", with_commas(static_cast<std::uint64_t>(
                                                          input.run(i) - input.allocation->begin +
                                                          (unset - flags.begin())))),
        .cure = input.operand.use == Operand::kInOut
                    ? "The call adds to this operand. Fill it first, or give it a factor of 0."
                    : "Copy the data to the device first, in the same stream.",
        .related = input.allocation->history()};
  }
  return std::nullopt;
}

}  // namespace

WorkPointer issue_library_call(Runtime& runtime, cudaStream_t stream,
                               const std::vector<Operand>& operands,
                               const std::function<void()>& compute) {
  const auto again = [=](Runtime& later, cudaStream_t lane) {
    issue_library_call(later, lane, operands, compute);
  };
  if (Captures::instance().add(runtime, stream, again)) return nullptr;

  Work work{.kind = record::Work::copy, .name = runtime.function, .site = runtime.site};
  std::vector<Placed> all;
  for (const Operand& operand : operands) {
    if (operand.run_bytes == 0 || operand.runs == 0) continue;
    const Placed& placed = all.emplace_back(place(runtime, operand));
    for (std::size_t i = 0; i < placed.operand.runs; ++i) {
      work.footprint.add(operand.use == Operand::kIn ? Operation::read : Operation::write,
                         {placed.run(i), placed.run(i) + placed.operand.run_bytes});
    }
  }
  work.action = [&runtime, all, compute](Work& self) {
    for (const Placed& each : all) {
      // With several streams, the cause may be a race, which the scheduler names.
      if (each.operand.use == Operand::kOut || runtime.scheduler.has_several_streams()) continue;
      if (const std::optional<Finding> unset = unset_input(each, self))
        runtime.reporter.add_if_first(*unset);
    }
    compute();
    for (const Placed& each : all) {
      for (std::size_t i = 0; each.operand.use != Operand::kIn && i < each.operand.runs; ++i)
        std::ranges::fill(each.flags(i), std::byte{1});
    }
    return Outcome{};
  };
  return runtime.scheduler.issue(runtime.stream(stream), std::move(work));
}

}  // namespace lockstep::cudart
