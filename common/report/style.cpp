#include "report/style.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "support/text.hpp"

namespace lockstep {

Style Style::of(int descriptor) {
  Style style;
  if (::isatty(descriptor) == 0) return style;
  const char* no_colour = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  style.colour = (no_colour == nullptr || *no_colour == '\0') &&
                 (terminal == nullptr || std::string_view(terminal) != "dumb");
  winsize size{};
  if (::ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col != 0) {
    style.width = std::clamp<std::size_t>(size.ws_col, 40, style.width);
    style.screen_width = size.ws_col;
    style.screen_height = size.ws_row;
  }
  return style;
}

std::string Style::paint(Tone tone, std::string_view text) const {
  constexpr std::array kCodes{"1", "2", "1;32", "1;31", "1;33", "36"};
  if (!colour || text.empty()) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes.at(static_cast<std::size_t>(tone)), text);
}

std::string Style::wrap(std::string_view text, std::string_view indent,
                        std::string_view first_indent) const {
  std::string result(first_indent.empty() ? indent : first_indent);
  std::size_t used = visible_width(result);
  bool line_is_empty = true;
  for (const std::string& word : split(replace_all(text, "\n", " "), ' ')) {
    if (word.empty()) continue;
    const std::size_t length = visible_width(word);
    if (!line_is_empty && used + 1 + length > width) {
      result.append("\n").append(indent);
      used = visible_width(indent);
    } else if (!line_is_empty) {
      result += ' ';
      ++used;
    }
    result += word;
    used += length;
    line_is_empty = false;
  }
  return result + '\n';
}

std::size_t visible_width(std::string_view text) {
  std::size_t width = 0;
  bool in_code = false;
  for (const char c : text) {
    const bool continues_character = (static_cast<unsigned char>(c) & 0xC0U) == 0x80U;
    if (c == '\x1b' || in_code) {
      in_code = c != 'm';
    } else if (!continues_character) {
      ++width;
    }
  }
  return width;
}

std::string printable(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if ((static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t') || c == '\x7f') c = '?';
  }
  return result;
}

std::string columns(const std::vector<std::vector<std::string>>& rows, std::string_view alignment,
                    std::string_view indent) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], visible_width(row[i]));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line(indent);
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - visible_width(row[i]), ' ');
      const bool to_right = i < alignment.size() && alignment[i] == 'r';
      line.append(to_right ? padding : row[i]).append(to_right ? row[i] : padding).append("  ");
    }
    text.append(line, 0, line.find_last_not_of(' ') + 1).append("\n");
  }
  return text;
}

}  // namespace lockstep
