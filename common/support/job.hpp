#pragma once

#include <functional>

#include "support/files.hpp"
#include "support/process.hpp"
#include "support/stopwatch.hpp"
#include "support/system.hpp"

// The one way to run a process that compiles or runs a learner's code, and so may never end.

namespace lockstep {

inline constexpr std::size_t kMaxOutputBytes = std::size_t{1} << 20;
inline constexpr std::uint64_t kMaxMemoryBytes = std::uint64_t{4} << 30;

struct Job {
  enum class Manner : std::uint8_t {
    /// Out of the user's sight. It is stopped at the limits on output and memory above, can write
    /// no core dump and no file past 1 GiB, and all that it starts ends with it.
    background,
    /// The user's own program, on their terminal. Only its time is limited.
    foreground,
    /// The same, but its output is kept, as far as the limit, and not shown.
    foreground_captured,
  };

  std::vector<std::string> command;
  /// Where a background job starts; our own folder if this is empty.
  fs::path folder;
  /// What it may see and change while a class is graded, besides `folder`.
  std::vector<fs::path> readable;
  std::vector<fs::path> writable;
  std::vector<std::string> environment;
  std::string input;
  double timeout_seconds = 60;
  Manner manner = Manner::background;
  /// Called a few times a second while it runs.
  std::function<void()> meanwhile;
};

struct Ending {
  enum class Limit : std::uint8_t { none, time, output, memory };

  /// The limit for which it was stopped.
  Limit limit = Limit::none;
  /// In the form of waitpid.
  int status = 0;
  /// Standard output and standard error together.
  std::string output;
  double seconds = 0;
  /// The most memory that it was seen to hold.
  std::uint64_t peak_bytes = 0;

  [[nodiscard]] bool succeeded() const { return limit == Limit::none && status == 0; }
};

/// Runs a shell script if this process dies, even by SIGKILL, while this object exists.
class DeathWatch {
 public:
  /// The script gets `argument` as $0.
  DeathWatch(const std::string& script, const std::string& argument);

 private:
  // The shell waits for the pipe to close. It is declared last, and so is killed before that.
  Pipe lifeline_;
  Process shell_;
};

/// A temporary folder that goes away after Ctrl-C too.
class ScratchFolder : public TemporaryFolder {
 private:
  // A compiler that is being killed at the same moment may still add a file.
  DeathWatch watch_{R"(rm -rf -- "$0" || { sleep 1; rm -rf -- "$0"; })", path()};
};

/// A job that has started. Several can run side by side.
class RunningJob {
 public:
  explicit RunningJob(Job job);

  /// Waits until the job ends or reaches a limit. Its time counts from this call.
  Ending finish();

 private:
  [[nodiscard]] bool is_background() const { return job_.manner == Job::Manner::background; }
  /// Returns false once there is nothing more for now.
  bool collect_output(Ending& ending) const;

  Job job_;
  Pipe output_;
  std::optional<Process> process_;
  std::optional<DeathWatch> watch_;
};

/// Runs a job to its end.
inline Ending supervise(Job job) { return RunningJob(std::move(job)).finish(); }

/// Up to `max_bytes` of a file that a job has left; nothing unless it is an ordinary file.
std::optional<std::string> read_left_file(const fs::path& file, std::size_t max_bytes);

}  // namespace lockstep
