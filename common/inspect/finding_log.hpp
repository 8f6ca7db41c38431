#pragma once

#include <map>
#include <optional>

#include "inspect/model.hpp"

namespace lockstep::inspect {

/// One line of one file. A header's line 5 is not the kernel's line 5.
using LineId = std::uint32_t;

/// Each site's line.
std::vector<LineId> number_lines(const std::vector<Site>& sites);

/// A launch's findings in the order of their first occurrence, with repeats folded.
class FindingLog {
 public:
  /// A fault is a repeat if it is of the same kind, on the same variable and on the same two lines.
  struct Key {
    FindingKind kind;
    VariableId variable;
    LineId line;
    std::uint32_t other_line = 0;

    auto operator<=>(const Key&) const = default;
  };

  /// Calls `describe` only for the first occurrence, and for the first that is `telling`, which is
  /// the better example. Returns whether this was the first.
  template <class Describe>
  bool note(const Key& key, Describe describe, bool telling = false) {
    const auto [at, is_new] = index_.try_emplace(key, entries_.size());
    if (is_new) entries_.emplace_back();
    Entry& entry = entries_[at->second];
    if (is_new || (telling && !entry.telling)) {
      entry.finding = describe();
      ++examples_;
    }
    entry.telling |= telling;
    ++entry.count;
    has_errors_ |= is_error(key.kind);
    return is_new;
  }
  /// Withdraws a finding that has turned out to be the consequence of another.
  void retract(const Key& key) { entries_[index_.at(key)].retracted = true; }

  [[nodiscard]] bool has(const Key& key) const { return index_.contains(key); }
  [[nodiscard]] bool has_errors() const { return has_errors_; }
  [[nodiscard]] std::vector<Finding> findings() const;
  /// How many occurrences have been described.
  [[nodiscard]] std::uint64_t examples() const { return examples_; }

 private:
  struct Entry {
    Finding finding;
    std::uint64_t count = 0;
    bool telling = false;
    bool retracted = false;
  };

  std::map<Key, std::size_t> index_;
  std::vector<Entry> entries_;
  std::uint64_t examples_ = 0;
  bool has_errors_ = false;
};

}  // namespace lockstep::inspect
