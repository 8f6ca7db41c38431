#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

enum class Tone : std::uint8_t { strong, faint, good, bad, warning, code };

/// How text may look on one stream.
struct Style {
  bool colour = false;
  /// Of a paragraph.
  std::size_t width = 100;
  /// The terminal's size, or 0 if the stream is none or does not say.
  std::size_t screen_width = 0;
  std::size_t screen_height = 0;

  /// Colour only on a terminal, and not if NO_COLOR is set or TERM is dumb.
  static Style of(int descriptor);

  [[nodiscard]] std::string paint(Tone tone, std::string_view text) const;
  /// Breaks a paragraph into lines that start with `indent`, or `first_indent` for the first.
  [[nodiscard]] std::string wrap(std::string_view text, std::string_view indent,
                                 std::string_view first_indent = {}) const;
};

/// The columns that UTF-8 text takes, leaving out colour codes.
std::size_t visible_width(std::string_view text);

/// The text with a question mark for each control character but newline and tab, so that a user's
/// text cannot drive the terminal.
std::string printable(std::string_view text);

/// Aligns cells in columns. `alignment` has an `l` or an `r` for each column; the default is left.
std::string columns(const std::vector<std::vector<std::string>>& rows,
                    std::string_view alignment = {}, std::string_view indent = {});

}  // namespace lockstep
