#include "support/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <thread>

#include "support/errors.hpp"
#include "support/sandbox.hpp"
#include "support/stopwatch.hpp"

namespace lockstep {
namespace {

std::string content_of(const Descriptor& file) {
  std::string content(static_cast<std::size_t>(::lseek(file.get(), 0, SEEK_END)), '\0');
  if (::pread(file.get(), content.data(), content.size(), 0) < 0) content.clear();
  return content;
}

std::vector<char*> as_c_array(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& each : strings) pointers.push_back(const_cast<char*>(each.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_with(const std::vector<std::string>& changes) {
  std::vector<std::string> entries = changes;
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string_view entry = *inherited;
    const std::string_view name = entry.substr(0, entry.find('=') + 1);
    const auto replaces_it = [&](const std::string& change) { return change.starts_with(name); };
    if (std::ranges::none_of(changes, replaces_it)) entries.emplace_back(entry);
  }
  return entries;
}

/// The tools that we start have packages of their own names.
std::string remedy_for(const std::string& program) {
  if (program.find('/') != std::string::npos) return "Run ./lockstep in the checkout to build it.";
  return fmt::format("Install it with: sudo apt-get install {}", program);
}

Confiner& active_confiner() {
  static Confiner confiner;
  return confiner;
}

}  // namespace

void confine_processes_with(Confiner confiner) { active_confiner() = std::move(confiner); }

Process::Process(const std::vector<std::string>& command, const Options& options)
    : own_group_(options.own_group), confined_(options.confinement && active_confiner()) {
  const Invocation invocation = confined_
                                    ? active_confiner()(command, options)
                                    : Invocation{command, environment_with(options.environment)};
  own_group_ |= confined_;
  signals_become_codes_ = invocation.signals_become_codes;

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  // Copies above the target range, so that no descriptor is overwritten before it is handed on.
  std::vector<Descriptor> copies;
  const auto count = static_cast<int>(options.descriptors.size());
  for (int target = 0; target < count; ++target) {
    copies.emplace_back(::fcntl(options.descriptors[target], F_DUPFD_CLOEXEC, count));
    posix_spawn_file_actions_adddup2(&actions, copies.back().get(), target);
  }

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (own_group_) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  const std::string& program = invocation.command[0];
  const int error = ::posix_spawnp(&id_, program.c_str(), &actions, &attributes,
                                   as_c_array(invocation.command).data(),
                                   as_c_array(invocation.environment).data());
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) {
    throw Unavailable(
        fmt::format("cannot start {}: {}. {}", program, std::strerror(error), remedy_for(program)));
  }
}

int Process::wait() {
  if (id_ <= 0) return status_;
  if (confined_) {
    // What it left running goes too. Until it is reaped, no other group can take its number.
    siginfo_t end{};
    while (::waitid(P_PID, id_, &end, WEXITED | WNOWAIT) < 0 && errno == EINTR) {
    }
    ::kill(-id_, SIGKILL);
  }
  while (::waitpid(id_, &status_, 0) < 0 && errno == EINTR) {
  }
  id_ = -1;
  const int signal = WIFEXITED(status_) ? WEXITSTATUS(status_) - 128 : 0;
  if (signals_become_codes_ && signal > 0 && signal < NSIG) status_ = W_EXITCODE(0, signal);
  return status_;
}

bool Process::ends_within(double seconds) const {
  const Stopwatch stopwatch;
  for (siginfo_t end{}; id_ > 0; std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
    if (::waitid(P_PID, id_, &end, WEXITED | WNOWAIT | WNOHANG) < 0 || end.si_pid != 0) break;
    if (stopwatch.seconds() > seconds) return false;
  }
  return true;
}

int Process::stop() {
  if (id_ > 0) ::kill(own_group_ ? -id_ : id_, SIGKILL);
  return wait();
}

Descriptor memory_file(std::string_view content) {
  Descriptor file(::memfd_create("lockstep", MFD_CLOEXEC));
  if (!file || ::pwrite(file.get(), content.data(), content.size(), 0) != std::ssize(content)) {
    throw MachineError(fmt::format("cannot make a file in memory: {}.", std::strerror(errno)));
  }
  return file;
}

CommandResult run_command(const std::vector<std::string>& command, std::string_view input) {
  const Descriptor in = memory_file(input);
  const Descriptor out = memory_file();
  const Descriptor err = memory_file();
  const int status = Process(command, {.descriptors = {in.get(), out.get(), err.get()}}).wait();
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), content_of(out),
          content_of(err)};
}

}  // namespace lockstep
