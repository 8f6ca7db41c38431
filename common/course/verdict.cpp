#include "course/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lockstep {

std::string_view name_of(Status status) {
  constexpr std::array<std::string_view, 5> kNames{"pass", "skip", "error", "fail", "timeout"};
  return kNames.at(static_cast<std::size_t>(status));
}

const StepVerdict& Verdict::worst() const {
  return *std::max_element(steps.begin(), steps.end(),
                           [](const auto& a, const auto& b) { return a.status < b.status; });
}

Status Verdict::status() const { return steps.empty() ? Status::skip : worst().status; }

std::string Verdict::reason() const {
  if (steps.empty()) return "There is nothing to check.";
  const StepVerdict& step = worst();
  if (step.status == Status::pass || step.status == Status::skip) return step.reason;
  if (step.failed_case.empty()) return fmt::format("{}: {}", step.title, step.reason);
  return fmt::format("{}, with {}: {}", step.title, step.failed_case, step.reason);
}

}  // namespace lockstep
