#include "support/job.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <fstream>

namespace lockstep {
namespace {

// The folder and the command reach the shell as arguments, and so stay text.
constexpr const char* kStart =
    R"(cd "$0" && ulimit -c 0 && { ulimit -f 2097152 2>/dev/null; exec "$@"; })";
constexpr double kSecondsBetweenReads = 0.001;
constexpr double kSecondsBetweenLooks = 0.05;
constexpr int kLooksBetweenCalls = 5;

std::uint64_t peak_memory_of(pid_t process) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  std::uint64_t kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:" && status >> kibibytes) break;
  }
  return kibibytes << 10;
}

}  // namespace

DeathWatch::DeathWatch(const std::string& script, const std::string& argument)
    : shell_({"/bin/sh", "-c", "exec >/dev/null 2>&1; read -r _; " + script, argument},
             {.descriptors = {lifeline_.exit.get()}, .own_group = true}) {}

RunningJob::RunningJob(Job job) : job_(std::move(job)) {
  Process::Options how{.own_group = is_background(),
                       .environment = job_.environment,
                       .confinement = Confinement{job_.readable, job_.writable}};
  if (!job_.folder.empty())
    how.confinement->writable.insert(how.confinement->writable.begin(), job_.folder);
  const Descriptor input = memory_file(job_.input);
  how.descriptors = {is_background() ? input.get() : STDIN_FILENO};
  if (job_.manner != Job::Manner::foreground) how.descriptors.resize(3, output_.entrance.get());

  std::vector<std::string> command = job_.command;
  if (is_background())
    command.insert(command.begin(),
                   {"/bin/sh", "-c", kStart, job_.folder.empty() ? "." : job_.folder});
  process_.emplace(command, how);
  if (is_background()) watch_.emplace(R"(kill -KILL "-$0")", std::to_string(process_->id()));
}

bool RunningJob::collect_output(Ending& ending) const {
  pollfd readable{output_.exit.get(), POLLIN, 0};
  std::array<char, 65536> chunk;
  const ssize_t got =
      ::poll(&readable, 1, 0) > 0 ? ::read(readable.fd, chunk.data(), chunk.size()) : 0;
  if (got <= 0) return false;
  if (ending.output.size() > kMaxOutputBytes) return true;
  ending.output.append(chunk.data(), static_cast<std::size_t>(got));
  if (ending.output.size() <= kMaxOutputBytes) return true;
  ending.output += "\n[the rest of the output was dropped]\n";
  if (is_background()) ending.limit = Ending::Limit::output;
  return true;
}

Ending RunningJob::finish() {
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the constructor has started it.
  Process& process = *process_;
  const Stopwatch stopwatch;
  Ending ending;
  int looks = 0;
  for (bool has_ended = false; ending.limit == Ending::Limit::none;) {
    if (!collect_output(ending)) {
      if (has_ended) break;
      has_ended = process.ends_within(kSecondsBetweenReads);
    }
    if (stopwatch.seconds() < (looks + 1) * kSecondsBetweenLooks) continue;
    ending.peak_bytes = std::max(ending.peak_bytes, peak_memory_of(process.id()));
    if (is_background() && ending.peak_bytes > kMaxMemoryBytes)
      ending.limit = Ending::Limit::memory;
    if (stopwatch.seconds() > job_.timeout_seconds) ending.limit = Ending::Limit::time;
    if (++looks % kLooksBetweenCalls == 0 && job_.meanwhile) job_.meanwhile();
  }
  ending.status = process.stop();
  watch_.reset();
  ending.seconds = stopwatch.seconds();
  return ending;
}

std::optional<std::string> read_left_file(const fs::path& file, std::size_t max_bytes) {
  const Descriptor opened(::open(file.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  struct stat status{};
  if (!opened || ::fstat(opened.get(), &status) != 0 || !S_ISREG(status.st_mode)) {
    return std::nullopt;
  }
  std::string content(std::min(static_cast<std::size_t>(status.st_size), max_bytes), '\0');
  content.resize(std::max<ssize_t>(0, ::pread(opened.get(), content.data(), content.size(), 0)));
  return content;
}

}  // namespace lockstep
