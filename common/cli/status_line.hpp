#pragma once

#include <string>

namespace lockstep::cli {

/// Replaces the terminal's last line, through standard error.
void rewrite_status(const std::string& text);

/// Progress on standard error: one line that is rewritten on a terminal, and cleared at the end.
class StatusLine {
 public:
  StatusLine();
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() { clear(); }

  /// A new stage, which gets a line of its own in a log.
  void begin(const std::string& stage);
  /// Progress within the stage, shown only on a terminal.
  void update(const std::string& detail) const;
  void clear() const;

 private:
  bool on_terminal_;
  std::string stage_;
};

}  // namespace lockstep::cli
