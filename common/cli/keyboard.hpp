#pragma once

#include <optional>

namespace lockstep::cli {

/// Takes single keys from the terminal, and gives the terminal back however the program ends.
class Keyboard {
 public:
  /// Keys that send several bytes read as control characters.
  static constexpr char kUp = 16;
  static constexpr char kDown = 14;
  static constexpr char kLeft = 2;
  static constexpr char kRight = 6;
  static constexpr char kHome = 1;
  static constexpr char kEnd = 5;
  static constexpr char kPageDown = 22;
  static constexpr char kPageUp = 21;
  static constexpr char kEscape = 27;

  Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;
  ~Keyboard();

  /// The next key in lower case, if one comes in time; a negative time waits for ever. The end of
  /// input reads as 'q'.
  [[nodiscard]] std::optional<char> key(int milliseconds) const;

 private:
  [[nodiscard]] std::optional<char> next_byte(int milliseconds) const;
  [[nodiscard]] std::optional<char> key_after_escape() const;

  int descriptor_;
};

}  // namespace lockstep::cli
