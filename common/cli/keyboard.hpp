#pragma once

#include <optional>

namespace lockstep::cli {

/// Takes single keys from the terminal, and gives the terminal back however the program ends.
class Keyboard {
 public:
  Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;
  ~Keyboard();

  /// The next key in lower case, if one comes in time; a negative time waits for ever. The end of
  /// input reads as 'q'.
  [[nodiscard]] std::optional<char> key(int milliseconds) const;

 private:
  int descriptor_;
};

}  // namespace lockstep::cli
