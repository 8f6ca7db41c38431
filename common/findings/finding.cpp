#include "findings/finding.hpp"

#include <algorithm>
#include <array>

namespace lockstep {
namespace {

constexpr std::array<std::string_view, 27> kKindNames{"compile-error",
                                                      "bad-launch",
                                                      "out-of-bounds",
                                                      "misaligned",
                                                      "race",
                                                      "uninitialized",
                                                      "divergent-barrier",
                                                      "hang",
                                                      "wrong-result",
                                                      "crash",
                                                      "unsupported",
                                                      "uncoalesced",
                                                      "bank-conflict",
                                                      "divergent-branch",
                                                      "atomic-contention",
                                                      "same-value-write",
                                                      "slow",
                                                      "not-a-number",
                                                      "division-by-zero",
                                                      "overflow",
                                                      "bad-shift",
                                                      "bad-conversion",
                                                      "aliasing",
                                                      "subgroup-size",
                                                      "leak",
                                                      "compile-warning",
                                                      "printed-race"};

constexpr std::array kCodeNames{"",
                                "missing-header",
                                "quoted-line",
                                "left-to-validation",
                                "past-bounds",
                                "inner-index",
                                "null-pointer",
                                "stray-pointer",
                                "host-pointer",
                                "device-pointer",
                                "use-after-free",
                                "between-threads",
                                "lost-update",
                                "between-commands",
                                "with-host",
                                "unset-memory",
                                "unset-variable",
                                "absent-lane",
                                "bad-mask",
                                "endless-loop",
                                "time-limit",
                                "assertion",
                                "trap",
                                "needs-driver",
                                "past-limit",
                                "lock-in-subgroup",
                                "copy-in-flight",
                                "long-loop"};

}  // namespace

std::string_view name_of(FindingKind kind) { return kKindNames.at(static_cast<std::size_t>(kind)); }

std::string_view name_of(Severity severity) {
  constexpr std::array<std::string_view, 3> kNames{"error", "warning", "advice"};
  return kNames.at(static_cast<std::size_t>(severity));
}

std::string line_in_words(const Place& place, const Place& seen_from) {
  std::string text = "line " + std::to_string(place.line);
  if (place.file == seen_from.file) return text;
  return text + " of " + place.file.substr(place.file.rfind('/') + 1);
}

std::optional<FindingKind> finding_kind_named(std::string_view name) {
  const auto* found = std::find(kKindNames.begin(), kKindNames.end(), name);
  if (found == kKindNames.end()) return std::nullopt;
  return static_cast<FindingKind>(found - kKindNames.begin());
}

std::string Finding::code_name() const {
  const auto index = static_cast<std::size_t>(code);
  std::string name(name_of(kind));
  // A learner's program writes some findings itself, and so the code may be any number.
  if (index > 0 && index < kCodeNames.size()) name.append(".").append(kCodeNames[index]);
  return name;
}

std::string Finding::message() const {
  std::string text = label.empty() ? title : title + ": " + label;
  if (!text.ends_with('.') && !text.ends_with('?')) text += '.';
  for (const std::string& sentence : {detail, cure}) {
    if (!sentence.empty()) text.append(" ").append(sentence);
  }
  return text;
}

bool has_error(const std::vector<Finding>& findings) {
  return std::any_of(findings.begin(), findings.end(),
                     [](const Finding& finding) { return is_error(finding.kind); });
}

void collect_warnings(const std::vector<Finding>& findings, std::vector<Finding>& warnings) {
  for (const Finding& finding : findings) {
    const auto is_same = [&](const Finding& old) {
      return old.kind == finding.kind && old.place == finding.place;
    };
    if (is_warning(finding.kind) && std::ranges::none_of(warnings, is_same))
      warnings.push_back(finding);
  }
}

KernelError::KernelError(std::vector<Finding> findings)
    : std::runtime_error(findings.at(0).message()), findings_(std::move(findings)) {}

KernelError crash_error(std::string how) {
  return KernelError(Finding{
      .kind = FindingKind::crash,
      .title = "the kernel crashed",
      .detail = std::move(how),
      .cure = "The usual causes are an index past the end of an array, and a barrier that only "
              "some threads reach."});
}

}  // namespace lockstep
