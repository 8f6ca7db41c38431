#pragma once

#include <optional>
#include <string>
#include <vector>

// Mechanical damage to a kernel's source, which a sound check must notice.

namespace lockstep {

struct Mutant {
  /// "without the barrier on line 12".
  std::string name;
  std::string text;
};

/// The source with nothing in the body of the function `entry`; nothing if it is not found.
std::optional<Mutant> with_empty_body(const std::string& text, const std::string& entry);

/// One mutant for each group or warp barrier.
std::vector<Mutant> without_each_barrier(const std::string& text);

/// One mutant for each comparison, in an `if` or before a `?`, of something with zero or with a
/// value made from `sizes`. The comparison is fixed at its in-bounds outcome.
std::vector<Mutant> without_each_guard(const std::string& text, std::vector<std::string> sizes);

}  // namespace lockstep
