#pragma once

#include "report/style.hpp"

// Fits text that may be coloured to a terminal's width, without breaking inside words.

namespace lockstep {

/// The rows that the text takes, none wider than `width`. A long line breaks at spaces and goes on
/// under its last column; only a word that is wider than the screen is cut. Each row ends its own
/// colour, so that it can be shown without the others.
std::vector<std::string> fold(std::string_view text, std::size_t width);

/// The same as one text, on a terminal. Elsewhere the text is left as it is.
std::string folded(const std::string& text, const Style& style);

/// Like columns(), but on a terminal it fits: the widest cells wrap, and if that is not enough the
/// last columns follow as a table of their own, beside the first again.
std::string fitted_columns(const Style& style, const std::vector<std::vector<std::string>>& rows,
                           std::string_view alignment = {}, std::string_view indent = {});

/// As much of `indent` as leaves room on the terminal for the widest line of a drawing.
std::string fitted_indent(const Style& style, const std::vector<std::string>& lines,
                          std::string indent);

/// Cuts a line of source to `width`, with dots for what is left out, so that the byte at `at`
/// stays. Returns where that byte then is.
std::size_t keep_around(std::string& line, std::size_t at, std::size_t width);

}  // namespace lockstep
