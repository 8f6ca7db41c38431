#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

enum class FindingKind : std::uint8_t {
  compile_error,
  bad_launch,
  out_of_bounds,
  misaligned,
  race,
  uninitialized,
  divergent_barrier,
  hang,
  wrong_result,
  crash,
  unsupported,
  // Advice, from here on.
  uncoalesced,
  bank_conflict,
  divergent_branch,
  atomic_contention,
  same_value_write,
  /// By the virtual GPU's estimate, beside a lesson's solution.
  slow,
  // Warnings, from here on, apart from division_by_zero.
  not_a_number,
  division_by_zero,
  overflow,
  bad_shift,
  bad_conversion,
  aliasing,
  subgroup_size,
  leak,
  compile_warning,
  /// A read that races, and whose value is only printed.
  printed_race,
};

/// A warning is for what is legal or sometimes meant, and usually a mistake.
enum class Severity : std::uint8_t { error, warning, advice };

/// Which fault of its kind a finding is. Code branches on this, and never on a message's words.
/// The names appear in JSON and so never change.
enum class FindingCode : std::uint8_t {
  /// The kind says all that is known.
  general,
  missing_header,
  /// A driver's error in a kernel that the program built. `picture` holds the line at fault.
  quoted_line,
  /// Only a place: Vulkan's validation layer has the words.
  left_to_validation,
  past_bounds,
  inner_index,
  null_pointer,
  stray_pointer,
  host_pointer,
  device_pointer,
  use_after_free,
  between_threads,
  lost_update,
  between_commands,
  with_host,
  unset_memory,
  unset_variable,
  absent_lane,
  bad_mask,
  /// The inspector counted its steps, so it hangs on any machine.
  endless_loop,
  /// A clock stopped it, which a slow machine could have caused.
  time_limit,
  assertion,
  trap,
  /// The emulator cannot follow it, and knows no way to rewrite it.
  needs_driver,
  /// The launch is sound, but asks for more than this device allows.
  past_limit,
  /// A lane spins on a lock that another lane of its subgroup holds.
  lock_in_subgroup,
  /// An async copy is used, or its group ends, before the wait for it.
  copy_in_flight,
  /// The loop would end, but has more iterations than the inspector follows.
  long_loop,
};

/// The name in JSON and in lists of mistakes, such as "out-of-bounds".
std::string_view name_of(FindingKind kind);
std::optional<FindingKind> finding_kind_named(std::string_view name);
constexpr bool is_error(FindingKind kind) {
  return kind < FindingKind::uncoalesced || kind == FindingKind::division_by_zero;
}
constexpr Severity severity_of(FindingKind kind) {
  if (is_error(kind)) return Severity::error;
  return kind > FindingKind::slow ? Severity::warning : Severity::advice;
}
constexpr bool is_warning(FindingKind kind) { return severity_of(kind) == Severity::warning; }
std::string_view name_of(Severity severity);

/// A position in a source file. Lines and columns count from 1; 0 means unknown.
struct Place {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  bool operator==(const Place&) const = default;
};

/// A second place that takes part in a finding.
struct Related {
  Place place;
  std::string note;
};

/// One thing that is wrong or slow.
struct Finding {
  FindingKind kind = FindingKind::wrong_result;
  Place place;
  /// A few words: "race on `partial` (shared memory)".
  std::string title;
  /// What happened at `place`: "thread 0 reads partial[64]". May be empty.
  std::string label;
  /// Whole sentences that say why it is a fault.
  std::string detail;
  /// A sentence on what usually mends it.
  std::string cure;
  std::vector<Related> related;
  /// Lines of fixed-width text that draw the accesses, or quote a compiler.
  std::vector<std::string> picture;
  FindingCode code = FindingCode::general;

  /// The kind and the code, as in "race.lost-update"; only the kind if the code is `general`.
  [[nodiscard]] std::string code_name() const;
  /// Title, label, detail and cure as one paragraph.
  [[nodiscard]] std::string message() const;
};

bool has_error(const std::vector<Finding>& findings);

/// Adds the warnings in `findings` to `warnings`, apart from those of a kind and a place that it
/// has.
void collect_warnings(const std::vector<Finding>& findings, std::vector<Finding>& warnings);

/// "line 5", or "line 5 of tile.cuh" if that is not the file that `seen_from` is in.
std::string line_in_words(const Place& place, const Place& seen_from);

/// The kernel is at fault: it does not compile, does not fit its launch, crashed or hung.
class KernelError : public std::runtime_error {
 public:
  explicit KernelError(std::vector<Finding> findings);
  explicit KernelError(const Finding& finding) : KernelError(std::vector{finding}) {}

  [[nodiscard]] const std::vector<Finding>& findings() const { return findings_; }

 private:
  std::vector<Finding> findings_;
};

/// For a kernel that a driver or the operating system stopped. `how` is a sentence.
KernelError crash_error(std::string how);

}  // namespace lockstep
