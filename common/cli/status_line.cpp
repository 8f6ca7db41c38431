#include "cli/status_line.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "cli/context.hpp"

namespace lockstep::cli {

void rewrite_status(const std::string& text) {
  // A line that wraps could not be rewritten.
  const std::string line = printable(text).substr(0, Style::of(STDERR_FILENO).width - 1);
  std::fputs(fmt::format("\r{}\x1b[K", line).c_str(), stderr);
}

StatusLine::StatusLine() : on_terminal_(::isatty(STDERR_FILENO) != 0) {}

void StatusLine::begin(const std::string& stage) {
  stage_ = stage;
  if (!on_terminal_) tell(stage);
  update("");
}

void StatusLine::update(const std::string& detail) const {
  if (on_terminal_) rewrite_status(stage_ + ' ' + detail);
}

void StatusLine::clear() const {
  if (on_terminal_) rewrite_status("");
}

}  // namespace lockstep::cli
