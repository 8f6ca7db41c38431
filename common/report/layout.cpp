#include "report/layout.hpp"

#include <algorithm>
#include <numeric>

#include "support/text.hpp"

namespace lockstep {
namespace {

using TextRows = std::vector<std::vector<std::string>>;

constexpr std::string_view kEndOfColour = "\x1b[0m";
constexpr std::size_t kColumnGap = 2;
/// Narrower than this, a wrapped cell is harder to read than a second table.
constexpr std::size_t kLeastWrappedWidth = 12;

/// The length in bytes of the longest start of `text` that takes at most `width` columns.
std::size_t bytes_within(std::string_view text, std::size_t width) {
  std::size_t end = 0;
  for (; end < text.size(); ++end) {
    if (text[end] == '\x1b') {
      end = std::min(text.find('m', end), text.size() - 1);
    } else if (visible_width(text.substr(end, 1)) == 1 && width-- == 0) {
      break;
    }
  }
  return end;
}

void close_colours(std::vector<std::string>& rows) {
  std::string open;
  for (std::string& row : rows) {
    row.insert(0, open);
    const std::size_t last = row.rfind('\x1b');
    if (last == std::string::npos) continue;
    open = row.substr(last, row.find('m', last) + 1 - last);
    if (open == kEndOfColour) {
      open.clear();
    } else {
      row += kEndOfColour;
    }
  }
}

/// After the last wide gap in the line's first half, which is where its last column starts.
std::size_t hanging_indent(std::string_view line, std::size_t width) {
  const std::string_view half = line.substr(0, bytes_within(line, width / 2));
  const std::size_t gap = half.rfind("  ");
  if (gap == std::string_view::npos) return kColumnGap;
  const std::size_t column = visible_width(half.substr(0, gap + 2));
  const bool is_only_indented = trim(half.substr(0, gap)).empty();
  return is_only_indented ? column + kColumnGap : column;
}

void fold_line(std::string line, std::size_t width, std::vector<std::string>& rows) {
  const std::string indent(std::min(hanging_indent(line, width), width / 2), ' ');
  while (visible_width(line) > width) {
    const std::size_t most = bytes_within(line, width);
    std::size_t end = line.rfind(' ', most);
    if (end == std::string::npos || trim(std::string_view(line).substr(0, end)).empty()) end = most;
    rows.push_back(line.substr(0, end));
    const std::size_t next = line.find_first_not_of(' ', end);
    if (next == std::string::npos) return;
    line.replace(0, next, indent);
  }
  rows.push_back(std::move(line));
}

class TableFitter {
 public:
  TableFitter(const TextRows& rows, std::string_view alignment, std::string_view indent,
              std::size_t room)
      : rows_(rows), alignment_(alignment), indent_(indent), room_(room) {
    for (const auto& row : rows) {
      widths_.resize(std::max(widths_.size(), row.size()));
      least_.resize(widths_.size(), kLeastWrappedWidth);
      for (std::size_t i = 0; i < row.size(); ++i) {
        widths_[i] = std::max(widths_[i], visible_width(row[i]));
        for (const std::string& word : split(row[i], ' '))
          least_[i] = std::max(least_[i], visible_width(word));
      }
    }
    alignment_.resize(widths_.size(), 'l');
    for (std::size_t i = 0; i < widths_.size(); ++i) {
      // A number keeps its unit beside it.
      if (alignment_[i] == 'r' || least_[i] > widths_[i]) least_[i] = widths_[i];
    }
  }

  [[nodiscard]] std::string render() const {
    // A mark such as ">" names no row, so the column after it is repeated too.
    const std::size_t keys = std::min<std::size_t>(widths_[0] <= 1 ? 2 : 1, widths_.size());
    std::vector<std::size_t> part;
    std::string text;
    for (std::size_t column = 0; column < widths_.size(); ++column) {
      if (part.size() > keys && total(part, least_) + kColumnGap + least_[column] > room_) {
        text += render_part(part) + '\n';
        part.resize(keys);
      }
      part.push_back(column);
    }
    return text + render_part(part);
  }

 private:
  [[nodiscard]] std::size_t total(const std::vector<std::size_t>& part,
                                  const std::vector<std::size_t>& widths) const {
    return std::accumulate(part.begin(), part.end(),
                           visible_width(indent_) + (kColumnGap * (part.size() - 1)),
                           [&](std::size_t sum, std::size_t each) { return sum + widths[each]; });
  }

  [[nodiscard]] std::vector<std::size_t> narrowed(const std::vector<std::size_t>& part) const {
    std::vector<std::size_t> widths = widths_;
    const auto spare = [&](std::size_t column) { return widths[column] - least_[column]; };
    while (total(part, widths) > room_) {
      const std::size_t loosest = std::ranges::max(part, {}, spare);
      if (spare(loosest) == 0) break;
      --widths[loosest];
    }
    return widths;
  }

  [[nodiscard]] std::string render_part(const std::vector<std::size_t>& part) const {
    const std::vector<std::size_t> widths = narrowed(part);
    TextRows lines;
    for (const auto& row : rows_) {
      const std::size_t first = lines.size();
      for (std::size_t i = 0; i < part.size() && part[i] < row.size(); ++i) {
        const std::vector<std::string> pieces = wrapped(row[part[i]], widths[part[i]]);
        lines.resize(std::max(lines.size(), first + pieces.size()),
                     std::vector<std::string>(part.size()));
        for (std::size_t k = 0; k < pieces.size(); ++k) lines[first + k][i] = pieces[k];
      }
    }
    std::string alignment;
    for (const std::size_t column : part) alignment += alignment_[column];
    return columns(lines, alignment, indent_);
  }

  static std::vector<std::string> wrapped(const std::string& cell, std::size_t width) {
    if (visible_width(cell) <= width) return {cell};
    std::vector<std::string> pieces = split(trim(Style{.width = width}.wrap(cell, "")), '\n');
    close_colours(pieces);
    return pieces;
  }

  const TextRows& rows_;
  std::string alignment_;
  std::string_view indent_;
  std::size_t room_;
  std::vector<std::size_t> widths_;
  std::vector<std::size_t> least_;
};

}  // namespace

std::vector<std::string> fold(std::string_view text, std::size_t width) {
  std::vector<std::string> rows;
  if (text.empty()) return rows;
  if (text.ends_with('\n')) text.remove_suffix(1);
  for (const std::string& line : split(text, '\n'))
    fold_line(replace_all(line, "\t", "    "), std::max<std::size_t>(width, 1), rows);
  close_colours(rows);
  return rows;
}

std::string folded(const std::string& text, const Style& style) {
  if (style.screen_width == 0) return text;
  return join(fold(text, style.screen_width), "\n") + '\n';
}

std::string fitted_columns(const Style& style, const TextRows& rows, std::string_view alignment,
                           std::string_view indent) {
  std::string plain = columns(rows, alignment, indent);
  const auto fits = [&](const std::string& line) {
    return visible_width(line) <= style.screen_width;
  };
  if (style.screen_width == 0 || std::ranges::all_of(split(plain, '\n'), fits)) return plain;
  return TableFitter(rows, alignment, indent, style.screen_width).render();
}

std::string fitted_indent(const Style& style, const std::vector<std::string>& lines,
                          std::string indent) {
  if (style.screen_width == 0) return indent;
  for (const std::string& line : lines) {
    const std::size_t spare =
        style.screen_width - std::min(style.screen_width, visible_width(line));
    indent.resize(std::min(indent.size(), spare));
  }
  return indent;
}

std::size_t keep_around(std::string& line, std::size_t at, std::size_t width) {
  constexpr std::string_view kDots = "...";
  if (visible_width(line) <= width || width < 8 * kDots.size()) return at;
  const std::size_t column = visible_width(std::string_view(line).substr(0, at));
  if (column > width * 2 / 3) {
    const std::size_t overflow = visible_width(line) + kDots.size() - width;
    const std::size_t cut = bytes_within(line, std::min(overflow, column - (width / 2)));
    line.replace(0, cut, kDots);
    at = at - cut + kDots.size();
  }
  if (visible_width(line) > width)
    line.replace(bytes_within(line, width - kDots.size()), std::string::npos, kDots);
  return at;
}

}  // namespace lockstep
