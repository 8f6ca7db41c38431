#include "cli/keyboard.hpp"

#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cctype>
#include <csignal>

namespace lockstep::cli {
namespace {

constexpr std::array kEndingSignals{SIGINT, SIGTERM, SIGHUP, SIGQUIT};
constexpr char kEndOfInput = 4;
constexpr char kEscape = 27;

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
  pollfd input{descriptor_, POLLIN, 0};
  if (::poll(&input, 1, milliseconds) <= 0) return std::nullopt;
  char typed = 0;
  if (::read(descriptor_, &typed, 1) <= 0 || typed == kEndOfInput) return 'q';
  if (typed == kEscape) {
    // An arrow key sends letters too, which are no commands.
    ::tcflush(descriptor_, TCIFLUSH);
    return std::nullopt;
  }
  return static_cast<char>(std::tolower(static_cast<unsigned char>(typed)));
}

}  // namespace lockstep::cli
