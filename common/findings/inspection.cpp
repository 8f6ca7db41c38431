#include "findings/inspection.hpp"

#include <fmt/core.h>

#include <array>

#include "support/text.hpp"

namespace lockstep {

std::string_view name_of(Space space) {
  constexpr std::array<std::string_view, 4> kNames{"global", "shared", "constant", "private"};
  return kNames.at(static_cast<std::size_t>(space));
}

std::string_view name_of(Operation operation) {
  constexpr std::array<std::string_view, 4> kNames{"read", "write", "atomic", "branch"};
  return kNames.at(static_cast<std::size_t>(operation));
}

std::string_view unit_of(const SiteCost& site) {
  if (site.operation == Operation::branch) return "path";
  if (site.operation == Operation::atomic) return "turn";
  return site.space == Space::shared ? "pass" : "sector";
}

std::uint64_t Inspection::total(std::uint64_t SiteCost::* field, Space space, Operation operation,
                                std::string_view variable) const {
  std::uint64_t sum = 0;
  for (const SiteCost& site : costs) {
    const bool is_named = variable.empty() || site.variable == variable;
    if (site.space == space && site.operation == operation && is_named) sum += site.*field;
  }
  return sum;
}

std::uint64_t Inspection::bytes(Space space, Operation operation) const {
  std::uint64_t sum = 0;
  for (const SiteCost& site : costs) {
    if (site.space == space && site.operation == operation) sum += site.accesses * site.bytes_each;
  }
  return sum;
}

Finding too_large_to_inspect(std::string label) {
  return {
      .kind = FindingKind::unsupported,
      .title = "this launch is too large to inspect",
      .label = std::move(label),
      .detail = fmt::format("The inspector takes a launch of up to {} threads that touch up to {}.",
                            with_commas(kMaxInspectedThreads), in_bytes(kMaxInspectedBytes)),
      .cure =
          "Most faults show on small sizes too. Make the size a macro or an argument, and set it "
          "with -D or after --."};
}

}  // namespace lockstep
