#include "programs/runner/supervisor.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <fstream>

#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace lockstep::programs {
namespace {

// No core dumps, and no file past 1 GiB. The folder and the command reach the shell as arguments.
constexpr const char* kStart =
    R"(cd "$0" && ulimit -c 0 && { ulimit -f 2097152 2>/dev/null; exec "$@"; })";

std::uint64_t peak_memory_of(pid_t process) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  std::uint64_t kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:" && status >> kibibytes) break;
  }
  return kibibytes << 10;
}

std::size_t size_of(const Descriptor& file) {
  struct stat status{};
  return ::fstat(file.get(), &status) == 0 ? static_cast<std::size_t>(status.st_size) : 0;
}

std::string start_of(const Descriptor& file, std::size_t max_bytes) {
  std::string content(std::min(size_of(file), max_bytes), '\0');
  content.resize(std::max<ssize_t>(0, ::pread(file.get(), content.data(), content.size(), 0)));
  return content;
}

}  // namespace

Ending supervise(const Job& job) {
  std::vector<std::string> command{"/bin/sh", "-c", kStart, job.folder};
  command.insert(command.end(), job.command.begin(), job.command.end());
  const Descriptor input = memory_file(job.input);
  const Descriptor output = memory_file();
  const Stopwatch stopwatch;
  Process process(command, {.descriptors = {input.get(), output.get(), output.get()},
                            .own_group = true,
                            .environment = job.environment,
                            .confinement = Confinement{job.readable, {job.folder}}});
  Ending ending;
  for (int round = 1; ending.limit == Ending::Limit::none && !process.ends_within(0.05); ++round) {
    ending.peak_bytes = std::max(ending.peak_bytes, peak_memory_of(process.id()));
    if (stopwatch.seconds() > job.timeout_seconds) ending.limit = Ending::Limit::time;
    if (size_of(output) > kMaxOutputBytes) ending.limit = Ending::Limit::output;
    if (ending.peak_bytes > kMaxMemoryBytes) ending.limit = Ending::Limit::memory;
    if (job.meanwhile && round % 5 == 0) job.meanwhile();
  }
  ending.status = process.stop();
  ending.seconds = stopwatch.seconds();
  ending.output = start_of(output, kMaxOutputBytes);
  return ending;
}

std::optional<std::string> read_left_file(const fs::path& file, std::size_t max_bytes) {
  const Descriptor opened(::open(file.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  struct stat status{};
  if (!opened || ::fstat(opened.get(), &status) != 0 || !S_ISREG(status.st_mode)) {
    return std::nullopt;
  }
  return start_of(opened, max_bytes);
}

}  // namespace lockstep::programs
