#include "grading/sandbox/watchdog.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "support/text.hpp"

namespace lockstep::grading {
namespace {

constexpr std::chrono::milliseconds kWatchPeriod{40};
constexpr std::size_t kPeriodsBetweenFileCounts = 5;
/// What a file counts for at least, so that a flood of empty ones is stopped too.
constexpr std::uint64_t kLeastFileBytes = 64 << 10;

struct Descendant {
  pid_t id = 0;
  std::uint64_t bytes = 0;
};

/// A process may end at any moment of the walk, so errors only cut it short.
std::vector<fs::path> threads_of(pid_t process) {
  std::vector<fs::path> threads;
  std::error_code gone;
  for (fs::directory_iterator entry(fmt::format("/proc/{}/task", process), gone), end;
       !gone && entry != end; entry.increment(gone)) {
    threads.push_back(entry->path());
  }
  return threads;
}

/// Leaves out libraries and other mapped files, which the kernel can take back.
std::uint64_t memory_of(const fs::path& thread) {
  std::ifstream status(thread / "status");
  std::uint64_t kibibytes = 0;
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("RssAnon:") || line.starts_with("RssShmem:") ||
        line.starts_with("VmSwap:")) {
      kibibytes += std::strtoull(&line[line.find(':') + 1], nullptr, 10);
    }
  }
  return kibibytes << 10U;
}

std::vector<Descendant> descendants() {
  std::vector<Descendant> found{{::getpid()}};
  for (std::size_t i = 0; i < found.size(); ++i) {
    const std::vector<fs::path> threads = threads_of(found[i].id);
    // The first thread shows no memory if it has ended before the others.
    if (!threads.empty()) found[i].bytes = memory_of(threads.back());
    for (const fs::path& thread : threads) {
      std::ifstream children(thread / "children");
      for (pid_t child = 0; children >> child;) found.push_back({child});
    }
  }
  found.erase(found.begin());
  return found;
}

bool holds_more_than(const fs::path& folder, std::uint64_t limit) {
  std::uint64_t bytes = 0;
  std::error_code gone;
  for (fs::recursive_directory_iterator
           entry(folder, fs::directory_options::skip_permission_denied, gone),
       end;
       !gone && entry != end && bytes <= limit; entry.increment(gone)) {
    struct stat status{};
    ::lstat(entry->path().c_str(), &status);
    bytes += std::max(static_cast<std::uint64_t>(status.st_blocks) * 512, kLeastFileBytes);
  }
  return bytes > limit;
}

Finding stopped_for(FindingKind kind, const std::string& what) {
  return {.kind = kind,
          .title = "stopped for " + what,
          .cure = "Look for a loop, a recursion, a macro or an #include that never ends."};
}

}  // namespace

Watchdog::Watchdog(Limits limits)
    : limits_(std::move(limits)), thread_([this](const std::stop_token& stop) { watch(stop); }) {}

std::optional<Finding> Watchdog::finish() {
  thread_ = {};
  return breach_;
}

void Watchdog::watch(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any sleeper;
  for (std::size_t period = 1; !stop.stop_requested(); ++period) {
    if (!breach_) breach_ = look(period % kPeriodsBetweenFileCounts == 0);
    if (breach_) kill_descendants();
    sleeper.wait_for(lock, stop, kWatchPeriod, [] { return false; });
  }
  // A flood may end by itself, between two looks.
  if (!breach_) breach_ = look(true);
}

std::optional<Finding> Watchdog::look(bool at_files) const {
  std::uint64_t bytes = 0;
  std::size_t running = 0;
  for (const Descendant& process : descendants()) {
    bytes += process.bytes;
    running += process.bytes > 0 ? 1 : 0;
  }
  const std::string limit = in_bytes(limits_.bytes);
  if (running > kMaxProcesses) {
    return stopped_for(FindingKind::crash,
                       fmt::format("starting over {} processes", kMaxProcesses));
  }
  if (bytes > limits_.bytes) {
    return stopped_for(FindingKind::crash, fmt::format("taking over {} of memory", limit));
  }
  if (at_files && holds_more_than(limits_.folder, limits_.bytes)) {
    return stopped_for(FindingKind::crash, fmt::format("writing over {} of files", limit));
  }
  if (stopwatch_.seconds() > limits_.seconds) {
    return stopped_for(FindingKind::hang,
                       fmt::format("taking over {:g} s in all", limits_.seconds));
  }
  return std::nullopt;
}

void kill_descendants() {
  for (const Descendant& process : descendants()) {
    // Where it leads a group, that takes the processes that were born during the walk as well.
    ::kill(-process.id, SIGKILL);
    ::kill(process.id, SIGKILL);
  }
}

}  // namespace lockstep::grading
