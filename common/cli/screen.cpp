#include "cli/screen.hpp"

#include <unistd.h>

#include <algorithm>

#include "cli/context.hpp"
#include "report/layout.hpp"

namespace lockstep::cli {
namespace {

// Polling, because WSL and network folders drop file events.
constexpr int kPollMilliseconds = 50;
/// For a terminal that does not say.
constexpr std::size_t kUsualHeight = 24;

}  // namespace

Screen::Screen()
    : style_(Style::of(STDOUT_FILENO)),
      width_(style_.screen_width == 0 ? style_.width : style_.screen_width),
      height_((style_.screen_height < 2 ? kUsualHeight : style_.screen_height) - 1) {}

bool Screen::has_been_resized() const {
  const Screen now;
  return now.width_ != width_ || now.height_ != height_;
}

Rows Screen::rows_of(std::string_view text) const { return fold(text, width_); }

Rows Screen::key_rows(const std::vector<std::string_view>& keys) const {
  Rows rows(1);
  for (const std::string_view entry : keys) {
    if (!rows.back().empty()) {
      if (visible_width(rows.back()) + 2 + entry.size() > width_) {
        rows.emplace_back();
      } else {
        rows.back() += "  ";
      }
    }
    const std::size_t space = entry.find(' ');
    rows.back()
        .append(style_.paint(Tone::code, entry.substr(0, space)))
        .append(entry.substr(space));
  }
  return rows;
}

void Screen::draw(const Rows& rows) const {
  // Wrapping is off meanwhile, since some characters are wider than they are counted.
  std::string text = "\x1b[H\x1b[J\x1b[?7l";
  for (std::size_t i = 0; i < std::min(rows.size(), height_); ++i) text += rows[i] + '\n';
  print(text + "\x1b[?7h");
}

std::optional<char> await_key(const Keyboard& keyboard, const Screen& screen,
                              const Interruption& interrupted) {
  for (;;) {
    if (const std::optional<char> key = keyboard.key(kPollMilliseconds)) return key;
    if (screen.has_been_resized()) return kResized;
    if (interrupted()) return std::nullopt;
  }
}

}  // namespace lockstep::cli
