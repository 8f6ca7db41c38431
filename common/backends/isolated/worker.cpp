#include "backends/isolated/worker.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <csignal>

#include "support/disk.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/text.hpp"

namespace lockstep::isolated {
namespace {

constexpr std::size_t kMaxOutputBytes = std::size_t{64} << 10;
// A short limit is meant for kernels, and must not fail a driver that is slow to start.
constexpr double kLeastSetupSeconds = 60;
constexpr double kExitSeconds = 2;
constexpr int kPollMilliseconds = 50;

bool runs_kernels(Request request) {
  return request == Request::run || request == Request::submit || request == Request::wait ||
         request == Request::finished || request == Request::download ||
         request == Request::estimate || request == Request::trace;
}

[[noreturn]] void rethrow(const Json& reply) {
  if (reply.contains("findings")) throw KernelError(reply["findings"].get<std::vector<Finding>>());
  if (reply.contains("input")) throw InputError(reply["input"].get<std::string>());
  if (reply.contains("misfit")) throw Misfit(reply["misfit"].get<std::string>());
  if (reply.contains("unavailable")) throw Unavailable(reply["unavailable"].get<std::string>());
  throw MachineError(reply.value("machine", "the worker sent an answer that makes no sense."));
}

}  // namespace

Worker::Worker(double timeout_seconds) : timeout_seconds_(timeout_seconds) {
  std::array sockets{-1, -1};
  std::array pipe{-1, -1};
  const Descriptor window = memory_file();
  const bool ready = ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) == 0 &&
                     ::pipe2(pipe.data(), O_CLOEXEC) == 0 &&
                     ::ftruncate(window.get(), kWindowBytes) == 0;
  socket_ = Descriptor(sockets[0]);
  output_pipe_ = Descriptor(pipe[0]);
  const Descriptor their_socket(sockets[1]);
  const Descriptor their_output(pipe[1]);
  if (!ready) throw MachineError(fmt::format("cannot start a worker: {}.", std::strerror(errno)));
  ::fcntl(output_pipe_.get(), F_SETFL, O_NONBLOCK);
  window_ = Mapping(window.get(), kWindowBytes);

  const Descriptor no_input = memory_file();
  process_ = std::make_unique<Process>(
      std::vector{(installation_root() / "bin" / "lockstep-worker").string()},
      Process::Options{.descriptors = {no_input.get(), their_output.get(), their_output.get(),
                                       their_socket.get(), window.get()},
                       .own_group = true,
                       .confinement = Confinement{}});
}

Json Worker::call(Request request, Json arguments) {
  if (!alive_) throw MachineError("this device was closed after a crash or a timeout.");
  arguments["request"] = request;
  arguments["released"] = std::exchange(released_, {});
  if (!send_message(socket_.get(), arguments)) report_death(request);
  Json reply = await_reply(request);
  if (!reply.is_object()) report_death(request);
  // Drivers chatter as they load and compile, and none of it is a kernel's output.
  if (request == Request::open || request == Request::compile) take_output();
  if (reply.contains("value")) return std::move(reply["value"]);
  // A driver that has reported a fault is of no further use.
  if (reply.value("fatal", false)) alive_ = false;
  rethrow(reply);
}

Json Worker::await_reply(Request request) {
  const double limit = runs_kernels(request) && request != Request::estimate
                           ? timeout_seconds_
                           : std::max(timeout_seconds_, kLeastSetupSeconds);
  const Stopwatch stopwatch;
  for (;;) {
    std::array watched{pollfd{socket_.get(), POLLIN, 0}, pollfd{output_pipe_.get(), POLLIN, 0}};
    ::poll(watched.data(), watched.size(), kPollMilliseconds);
    if (watched[1].revents != 0) drain_output();
    if (watched[0].revents != 0) {
      if (!inbox_.receive(socket_.get())) report_death(request);
      if (std::optional<Json> reply = inbox_.take()) return std::move(*reply);
    }
    if (stopwatch.seconds() > limit) report_timeout(request);
  }
}

bool Worker::drain_output() {
  std::array<char, 16384> chunk{};
  const ssize_t got = ::read(output_pipe_.get(), chunk.data(), chunk.size());
  if (got <= 0) return false;
  if (output_.size() >= kMaxOutputBytes) return false;
  output_.append(chunk.data(), static_cast<std::size_t>(got));
  if (output_.size() >= kMaxOutputBytes) output_ += "\n[the rest of the output was dropped]\n";
  return true;
}

std::string Worker::take_output() {
  while (drain_output()) {
  }
  return std::exchange(output_, {});
}

void Worker::report_death(Request request) {
  alive_ = false;
  // A sandbox ends a moment after the worker inside it, and only then tells how.
  const int status = process_->ends_within(kExitSeconds) ? process_->wait() : process_->stop();
  const std::string how = WIFSIGNALED(status)
                              ? lowercase(::strsignal(WTERMSIG(status)))
                              : fmt::format("an exit with code {}", WEXITSTATUS(status));
  // PoCL compiles at a kernel's first launch too, and gives up if it cannot write the result.
  if (!WIFSIGNALED(status) || WTERMSIG(status) == SIGABRT) require_disk_room();
  if (runs_kernels(request)) {
    throw crash_error(fmt::format("The process that ran it ended with: {}.", how));
  }
  throw MachineError(
      fmt::format("the driver crashed ({}) {}. {}", how,
                  request == Request::compile ? "while compiling" : "between kernels",
                  trim(take_output().substr(0, 500))));
}

void Worker::report_timeout(Request request) {
  alive_ = false;
  process_->stop();
  if (!runs_kernels(request) && request != Request::compile) {
    throw MachineError("the driver stopped answering. `lockstep doctor` tests each driver.");
  }
  throw KernelError(Finding{
      .kind = FindingKind::hang,
      .title = request == Request::compile
                   ? "the compiler did not finish"
                   : fmt::format("the kernel was stopped after {:g} s", timeout_seconds_),
      .cure = "Look for a loop whose condition never becomes false. If the work really takes this "
              "long, raise --timeout.",
      .code = FindingCode::time_limit});
}

}  // namespace lockstep::isolated
