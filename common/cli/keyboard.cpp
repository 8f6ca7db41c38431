#include "cli/keyboard.hpp"

#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cctype>
#include <csignal>
#include <map>
#include <string>

namespace lockstep::cli {
namespace {

constexpr std::array kEndingSignals{SIGINT, SIGTERM, SIGHUP, SIGQUIT};
constexpr char kEndOfInput = 4;
/// The bytes of one key come within this of each other.
constexpr int kSequenceMilliseconds = 50;

termios saved_mode;

void take_single_keys(int /*signal*/) {
  termios mode = saved_mode;
  mode.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
  mode.c_cc[VMIN] = 1;
  mode.c_cc[VTIME] = 0;
  ::tcsetattr(STDIN_FILENO, TCSANOW, &mode);
}

void restore_and_end(int signal) {
  ::tcsetattr(STDIN_FILENO, TCSANOW, &saved_mode);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

Keyboard::Keyboard() : descriptor_(STDIN_FILENO) {
  ::tcgetattr(descriptor_, &saved_mode);
  for (const int signal : kEndingSignals) std::signal(signal, restore_and_end);
  // The shell resets the terminal while we are stopped by Ctrl-Z.
  std::signal(SIGCONT, take_single_keys);
  take_single_keys(0);
}

Keyboard::~Keyboard() {
  std::signal(SIGCONT, SIG_DFL);
  for (const int signal : kEndingSignals) std::signal(signal, SIG_DFL);
  ::tcsetattr(descriptor_, TCSANOW, &saved_mode);
}

std::optional<char> Keyboard::key(int milliseconds) const {
  const std::optional<char> typed = next_byte(milliseconds);
  if (!typed) return typed;
  if (typed == kEscape) return key_after_escape();
  return static_cast<char>(std::tolower(static_cast<unsigned char>(*typed)));
}

std::optional<char> Keyboard::next_byte(int milliseconds) const {
  pollfd input{descriptor_, POLLIN, 0};
  if (::poll(&input, 1, milliseconds) <= 0) return std::nullopt;
  char typed = 0;
  return ::read(descriptor_, &typed, 1) <= 0 || typed == kEndOfInput ? 'q' : typed;
}

std::optional<char> Keyboard::key_after_escape() const {
  static const std::map<std::string, char> kSequences{
      {"A", kUp},    {"B", kDown}, {"C", kRight}, {"D", kLeft}, {"H", kHome},    {"1~", kHome},
      {"7~", kHome}, {"F", kEnd},  {"4~", kEnd},  {"8~", kEnd}, {"5~", kPageUp}, {"6~", kPageDown}};
  const std::optional<char> opening = next_byte(kSequenceMilliseconds);
  if (!opening || opening == kEscape) return kEscape;
  if (opening != '[' && opening != 'O') return std::nullopt;
  // Its numbers, up to the letter or sign that ends it. That letter is no command.
  std::string sequence;
  while (const std::optional<char> byte = next_byte(kSequenceMilliseconds)) {
    sequence += *byte;
    if (*byte >= '@') break;
  }
  const auto known = kSequences.find(sequence);
  return known == kSequences.end() ? std::nullopt : std::optional(known->second);
}

}  // namespace lockstep::cli
