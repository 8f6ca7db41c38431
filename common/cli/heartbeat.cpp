#include "cli/heartbeat.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "cli/status_line.hpp"
#include "report/style.hpp"
#include "support/stopwatch.hpp"

namespace lockstep::cli {
namespace {

constexpr double kSilenceSeconds = 2.5;
/// A log keeps every line, so it gets fewer.
constexpr double kLogSeconds = 10;
constexpr std::chrono::milliseconds kBeat{250};

/// The process has one standard error, and so one of these.
struct Pulse {
  struct Note {
    std::string activity;
    Stopwatch age;
  };

  std::mutex mutex;
  Stopwatch silence;
  bool is_shown = false;
  std::map<std::thread::id, Note> notes;
};

Pulse& pulse() {
  static Pulse only;
  return only;
}

struct NoteEraser {
  ~NoteEraser() {
    const std::scoped_lock lock(pulse().mutex);
    pulse().notes.erase(std::this_thread::get_id());
  }
};

/// The oldest note is what the user is waiting for.
std::string slowest_activity(const std::string& otherwise) {
  const auto& notes = pulse().notes;
  const auto oldest = std::ranges::max_element(
      notes, {}, [](const auto& entry) { return entry.second.age.seconds(); });
  return oldest == notes.end() ? otherwise : oldest->second.activity;
}

}  // namespace

Heartbeat::Heartbeat(std::string task, bool rewrites)
    : task_(std::move(task)), rewrites_(rewrites && ::isatty(STDERR_FILENO) != 0) {
  const Pause starts_the_silence;
  thread_ = std::thread(&Heartbeat::beat, this);
}

Heartbeat::~Heartbeat() {
  {
    const Pause clears_the_line;
    has_ended_ = true;
  }
  ending_.notify_one();
  thread_.join();
}

void Heartbeat::note(std::string activity) {
  thread_local const NoteEraser eraser;
  const std::scoped_lock lock(pulse().mutex);
  pulse().notes[std::this_thread::get_id()] = {.activity = std::move(activity)};
}

Heartbeat::Pause::Pause() : lock_(pulse().mutex) {
  if (pulse().is_shown) rewrite_status("");
  pulse().is_shown = false;
  pulse().silence = {};
}

void Heartbeat::beat() {
  const Stopwatch elapsed;
  double next_in_log = 0;
  std::unique_lock lock(pulse().mutex);
  while (!ending_.wait_for(lock, kBeat, [&] { return has_ended_; })) {
    if (pulse().silence.seconds() < kSilenceSeconds) continue;
    const std::string line =
        fmt::format("[{:.0f} s] {}", elapsed.seconds(), slowest_activity(task_));
    if (rewrites_) {
      rewrite_status(line);
      pulse().is_shown = true;
    } else if (elapsed.seconds() >= next_in_log) {
      std::fputs((printable(line) + '\n').c_str(), stderr);
      next_in_log = elapsed.seconds() + kLogSeconds;
    }
  }
}

}  // namespace lockstep::cli
