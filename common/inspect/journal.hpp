#pragma once

#include <map>
#include <optional>

#include "inspect/model.hpp"

namespace lockstep::inspect {

/// A launch's findings in the order of their first occurrence, with repeats folded.
class Journal {
 public:
  /// A fault is a repeat if it is of the same kind, on the same variable and on the same two lines.
  struct Key {
    FindingKind kind;
    VariableId variable;
    std::uint32_t line;
    std::uint32_t other_line = 0;

    auto operator<=>(const Key&) const = default;
  };

  /// Calls `describe` only the first time, and returns whether this was it.
  template <class Describe>
  bool note(const Key& key, Describe describe) {
    const auto [at, is_new] = index_.try_emplace(key, entries_.size());
    if (is_new) entries_.push_back({describe()});
    ++entries_[at->second].count;
    return is_new;
  }
  /// Withdraws a finding that has turned out to be the consequence of another.
  void retract(const Key& key) { entries_[index_.at(key)].retracted = true; }

  [[nodiscard]] std::vector<Finding> findings() const;

 private:
  struct Entry {
    Finding finding;
    std::uint64_t count = 0;
    bool retracted = false;
  };

  std::map<Key, std::size_t> index_;
  std::vector<Entry> entries_;
};

}  // namespace lockstep::inspect
