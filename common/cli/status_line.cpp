#include "cli/status_line.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "cli/context.hpp"

namespace lockstep::cli {

StatusLine::StatusLine() : on_terminal_(::isatty(STDERR_FILENO) != 0) {}

void StatusLine::begin(const std::string& stage) {
  stage_ = stage;
  if (!on_terminal_) tell(stage);
  update("");
}

void StatusLine::update(const std::string& detail) const {
  if (!on_terminal_) return;
  // A line that wraps could not be rewritten.
  const std::string line =
      printable(stage_ + ' ' + detail).substr(0, Style::of(STDERR_FILENO).width - 1);
  fmt::print(stderr, "\r{}\x1b[K", line);
}

void StatusLine::clear() const {
  if (on_terminal_) std::fputs("\r\x1b[K", stderr);
}

}  // namespace lockstep::cli
