#include "findings/inspection.hpp"

#include <array>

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

}  // namespace lockstep
