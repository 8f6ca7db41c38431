#include "cli/pager.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lockstep::cli {

std::optional<char> Pager::show(const Keyboard& keyboard, const Interruption& interrupted) {
  std::vector<std::string_view> keys{"space more", "b back", "arrows scroll", "q close"};
  if (!other_key.empty()) keys.push_back(other_key);
  Screen screen;
  Rows rows = screen.rows_of(text(screen.style()));
  for (;;) {
    const Rows footer = screen.key_rows(keys);
    const std::size_t page = std::max(screen.height(), footer.size() + 2) - footer.size() - 1;
    const std::size_t last_top = rows.size() - std::min(page, rows.size());
    top = std::min(top, last_top);
    const std::size_t end = std::min(top + page, rows.size());

    Rows shown;
    for (std::size_t i = top; i < end; ++i) shown.push_back(rows[i]);
    shown.resize(page);
    shown.push_back(screen.style().paint(
        Tone::faint, fmt::format("-- lines {} to {} of {} --", top + 1, end, rows.size())));
    shown.insert(shown.end(), footer.begin(), footer.end());
    screen.draw(shown);

    const std::optional<char> key = await_key(keyboard, screen, interrupted);
    if (!key) return key;
    switch (*key) {
      case 'q':
      case Keyboard::kEscape: return key;
      case ' ':
      case 'f':
      case Keyboard::kPageDown: top += page; break;
      case 'b':
      case Keyboard::kPageUp: top -= std::min(top, page); break;
      case 'j':
      case '\n':
      case Keyboard::kDown: ++top; break;
      case 'k':
      case Keyboard::kUp: top -= std::min<std::size_t>(top, 1); break;
      case Keyboard::kHome: top = 0; break;
      case Keyboard::kEnd: top = last_top; break;
      case kResized:
        screen = Screen();
        rows = screen.rows_of(text(screen.style()));
        break;
      default:
        if (other_key.starts_with(*key)) return key;
    }
  }
}

}  // namespace lockstep::cli
