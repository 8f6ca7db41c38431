#include "host/inspection/reporter.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <utility>

#include "inspect/advice.hpp"

namespace lockstep::cudart {
namespace {

constexpr std::size_t kMaxErrors = 8;
constexpr std::size_t kMaxWarnings = 32;

}  // namespace

Reporter::Reporter(Backend backend, RunSettings settings,
                   std::function<void(const Finding&)> pass_on)
    : backend_(backend), settings_(std::move(settings)), pass_on_(std::move(pass_on)) {
  if (!settings_.estimates.cards.empty() && !settings_.only_limits)
    estimator_.emplace(settings_.estimates);
}

void Reporter::add(const Finding& error) {
  has_gone_wrong_ = true;
  insert(error);
}

void Reporter::add_harmless(const Finding& error) {
  // Half of the room is left for those that matter more.
  if (errors_ < kMaxErrors / 2) insert(error);
}

void Reporter::insert(const Finding& error) {
  std::vector<Finding>& findings = report_.inspection.findings;
  const auto is_same = [&](const Finding& old) {
    return old.place == error.place && old.title == error.title;
  };
  if (errors_ == kMaxErrors || std::ranges::any_of(findings, is_same)) return;
  findings.insert(findings.begin() + static_cast<std::ptrdiff_t>(errors_++), error);
  if (pass_on_) {
    pass_on_(error);
  } else if (settings_.report.empty()) {
    fmt::print(stderr, "{}:{}: {}\n", error.place.file, error.place.line, error.message());
  }
  save();
}

void Reporter::warn(const Finding& warning) {
  std::vector<Finding>& findings = report_.inspection.findings;
  const std::size_t before = findings.size();
  if (settings_.inspect && before < kMaxWarnings) collect_warnings({warning}, findings);
  if (findings.size() == before) return;
  if (pass_on_) pass_on_(warning);
  save();
}

void Reporter::add_if_first(const Finding& error) {
  if (!has_errors()) add(error);
}

void Reporter::add_launch(Inspection inspection) {
  ++report_.launches;
  if (has_errors()) return;
  const std::vector<Finding> findings = std::exchange(inspection.findings, {});
  inspect::merge_into(report_.inspection, std::move(inspection));
  for (const Finding& finding : findings) {
    if (is_error(finding.kind)) {
      add(finding);
    } else if (is_warning(finding.kind)) {
      warn(finding);
    } else {
      inspect::merge_into(report_.inspection, {.findings = {finding}});
    }
  }
}

void Reporter::save() const {
  if (settings_.report.empty()) return;
  Report whole = report_;
  if (estimator_) whole.estimates = estimator_->result();
  inspect::add_advice(whole.inspection, backend_);
  try {
    write_report(settings_.report, whole);
  } catch (const std::exception& error) {
    // Findings that nobody can read must not look like a clean run.
    fmt::print(stderr, "lockstep: {}\n", error.what());
    ::_exit(EXIT_FAILURE);
  }
}

void Reporter::stop(const Finding& error) {
  add(error);
  end(EXIT_FAILURE);
}

void Reporter::give_up(const std::string& why) {
  report_.machine_fault = why;
  if (settings_.report.empty()) fmt::print(stderr, "lockstep: {}\n", why);
  end(EXIT_FAILURE);
}

void Reporter::end(int exit_code) const {
  save();
  std::cout.flush();
  // Without the lock, which a thread that has crashed may hold.
  ::fflush_unlocked(stdout);
  ::_exit(exit_code);
}

}  // namespace lockstep::cudart
