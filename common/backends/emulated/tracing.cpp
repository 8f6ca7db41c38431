// The part of EmulatedDevice that chooses which launch of a batch to trace.

#include "emulator/tracing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backends/emulated/device.hpp"
#include "compute/validation.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep::emulated {
namespace {

std::vector<std::pair<std::string, std::string>> numbers_given(const Launch& launch,
                                                               Backend backend) {
  const std::vector<Parameter>& parameters = launch.kernel->signature().parameters;
  const std::vector<Argument> arguments = in_parameter_order(launch, backend);
  std::vector<std::pair<std::string, std::string>> numbers;
  for (std::size_t i = 0; i < std::min(parameters.size(), arguments.size()); ++i) {
    const auto* scalar = std::get_if<Scalar>(&arguments[i]);
    if (scalar == nullptr) continue;
    numbers.emplace_back(parameters[i].name,
                         scalar->visit([](auto value) { return fmt::format("{}", value); }));
  }
  return numbers;
}

InputError no_such_thread(const Launch& launch, const trace::Request& request, Backend backend) {
  const Vocabulary& say = words(backend);
  std::vector<std::string> asked;
  if (!request.group.empty())
    asked.push_back(fmt::format("--group {}", fmt::join(request.group, ",")));
  if (!request.thread.empty())
    asked.push_back(fmt::format("--thread {}", fmt::join(request.thread, ",")));
  return InputError(fmt::format(
      "{} is outside the launch, which has {} {}{} of {} {}s. Both are numbered from 0.",
      join(asked, " "), to_string(launch.shape.groups), say.group,
      launch.shape.groups.count() == 1 ? "" : "s", to_string(launch.shape.group_size), say.thread));
}

}  // namespace

trace::Trace EmulatedDevice::trace(const Batch& batch, const trace::Request& request) {
  validate(batch, info());
  drain();
  const auto launches = static_cast<std::uint32_t>(std::ranges::count_if(
      batch.commands, [](const Command& each) { return std::holds_alternative<Launch>(each); }));
  if (request.launch > launches) {
    throw InputError(fmt::format("there is no launch {}. Give --launch a number from 1 to {}.",
                                 request.launch, launches));
  }
  trace::Trace chosen;
  std::uint32_t number = 0;
  for (const Command& command : batch.commands) {
    const auto* launch = std::get_if<Launch>(&command);
    if (launch == nullptr) {
      std::visit([&](const auto& each) { task_for(each)(); }, command);
      continue;
    }
    const bool is_named = ++number == std::max(request.launch, 1U);
    trace::Trace made =
        emulator::trace_launch(bind(*launch, emulator::kTraceOptions), request, options_.max_steps);
    if (is_named && made.launch == 0) throw no_such_thread(*launch, request, info().backend);
    const bool has_failed = has_error(made.findings);
    if (is_named || (has_failed && request.launch == 0 && made.launch != 0)) {
      chosen = std::move(made);
      chosen.kernel = launch->kernel->signature().name;
      chosen.arguments = numbers_given(*launch, info().backend);
      chosen.launch = number;
      chosen.launches = launches;
    } else if (has_failed) {
      chosen.findings = std::move(made.findings);
    }
    // After an error, later launches would only show its consequences.
    if (has_failed) break;
  }
  return chosen;
}

}  // namespace lockstep::emulated
