#pragma once

#include "cli/screen.hpp"

namespace lockstep::cli {

/// Shows a text a screen at a time.
struct Pager {
  /// Called again when the terminal's size changes.
  std::function<std::string(const Style&)> text;
  /// A key besides the pager's own that closes it, as in "h next hint".
  std::string_view other_key;
  /// The first row that is shown. Past the end, it is the last screen's.
  std::size_t top = 0;

  /// Returns the key that closed it, or none at an interruption.
  std::optional<char> show(const Keyboard& keyboard, const Interruption& interrupted);
};

}  // namespace lockstep::cli
