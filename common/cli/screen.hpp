#pragma once

#include <functional>
#include <optional>

#include "cli/keyboard.hpp"
#include "report/style.hpp"

namespace lockstep::cli {

using Rows = std::vector<std::string>;

/// The whole terminal, at its present size. Nothing drawn on it scrolls away.
class Screen {
 public:
  Screen();

  [[nodiscard]] const Style& style() const { return style_; }
  [[nodiscard]] std::size_t width() const { return width_; }
  /// The rows that can be drawn. The terminal's last is kept for the cursor, and for progress.
  [[nodiscard]] std::size_t height() const { return height_; }
  [[nodiscard]] bool has_been_resized() const;

  [[nodiscard]] Rows rows_of(std::string_view text) const;
  /// Entries such as "q quit", with each one's first word marked as its key.
  [[nodiscard]] Rows key_rows(const std::vector<std::string_view>& keys) const;

  /// Clears the terminal and shows as many of the rows as fit.
  void draw(const Rows& rows) const;

 private:
  Style style_;
  std::size_t width_;
  std::size_t height_;
};

inline constexpr char kResized = 0;

/// Says that a view must close though no key was pressed, as when a file is saved.
using Interruption = std::function<bool()>;

/// The next key, or kResized if the screen must be drawn again, or none at an interruption.
std::optional<char> await_key(const Keyboard& keyboard, const Screen& screen,
                              const Interruption& interrupted);

}  // namespace lockstep::cli
