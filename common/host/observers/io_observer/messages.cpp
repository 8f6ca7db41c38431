#include "host/observers/io_observer/messages.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>

#include "host/record/recorder.hpp"

namespace lockstep::open_mpi {
namespace {

// As a float, four of these are a NaN.
constexpr std::byte kNotYetReceived{0xFF};
// MPI's own waits spin, which would starve the other ranks on a machine with few cores.
constexpr useconds_t kMicrosecondsBetweenPolls = 100;

[[noreturn]] void leave() {
  std::fflush(stdout);
  ::_exit(1);
}

/// MPI calls this, with further arguments, in place of ending the program with no line named.
void on_error(Handle* /*communicator*/, const int* code) {
  std::array<char, kMaxErrorLength> text{};
  int length = 0;
  call("PMPI_Error_string", *code, text.data(), &length);
  record::Call()->add(record::Fault{
      {.kind = FindingKind::bad_launch,
       .title = "a call of MPI failed",
       .label = text.data(),
       .cure = "Ranks run from 0 to `ranks - 1`, and in C++ `-1 % ranks` is negative. A count is "
               "in elements, and a receive must have room for the whole message."}});
  leave();
}

/// MPI uses memory as the host does, and so may not use what a command has on loan.
void use_as_host(std::span<std::byte> bytes, bool writes) {
  if (bytes.empty()) return;
  // Lockstep's CUDA runtime follows the host's accesses by itself.
  if (void* hook = ::dlsym(RTLD_DEFAULT, "lockstep_host_uses"))
    reinterpret_cast<void (*)(const void*, std::size_t, bool)>(hook)(bytes.data(), bytes.size(),
                                                                     writes);
  record::Recorder::instance().check_use(bytes.data(), bytes.size(), writes);
}

bool has_ended(Handle request) {
  int ended = 0;
  call("PMPI_Request_get_status", request, &ended, kIgnoreStatus);
  return ended != 0;
}

}  // namespace

Messages& Messages::instance() {
  // Never destroyed, since a program's own static objects may still call MPI.
  static auto* const messages = new Messages;
  return *messages;
}

void Messages::start() {
  int ranks = 0;
  call("PMPI_Comm_rank", world(), &rank_);
  call("PMPI_Comm_size", world(), &ranks);
  if (const char* file = std::getenv(record::kRecordVariable))
    watch_.join(std::filesystem::path(file).replace_filename(".waits"), rank_, ranks);
  Handle handler = nullptr;
  call("PMPI_Comm_create_errhandler", &on_error, &handler);
  call("PMPI_Comm_set_errhandler", world(), handler);
}

void Messages::finish() {
  if (!open_.empty()) {
    const Message& message = open_.begin()->second;
    record::Call()->add(record::Fault{
        {.kind = FindingKind::race,
         .title = "a message is never waited for",
         .label = "this starts " + message.purpose,
         .detail = "The call only starts the message. Its memory is MPI's until the host has "
                   "waited for its request.",
         .cure = "Keep every request, each in a place of its own, and give them to `MPI_Waitall`."},
        message.origin});
    leave();
  }
  meet("MPI_Finalize", world());
}

Messages::Message Messages::open(const Envelope& envelope, bool is_sent) const {
  int size = 0;
  std::ptrdiff_t first = 0;
  std::ptrdiff_t extent = 0;
  call("PMPI_Type_size", envelope.type, &size);
  call("PMPI_Type_get_extent", envelope.type, &first, &extent);
  const std::size_t bytes = static_cast<std::size_t>(std::max(envelope.count, 0)) * size;
  watch_.allow_for(bytes);
  const bool is_plain = first == 0 && extent == size && envelope.data != nullptr;
  Message message{
      .is_sent = is_sent,
      .bytes = {static_cast<std::byte*>(envelope.data), is_plain ? bytes : 0},
      .purpose = fmt::format(
          "to {} {}{}", is_sent ? "send to" : "receive from",
          envelope.peer == kAnySource ? "any rank" : fmt::format("rank {}", envelope.peer),
          envelope.tag == kAnyTag ? "" : fmt::format(", with tag {}", envelope.tag)),
      .origin = record::here()};
  use_as_host(message.bytes, !is_sent);
  return message;
}

int Messages::send(const Envelope& envelope, Handle* request) {
  auto [data, count, type, peer, tag, communicator] = envelope;
  if (peer == kNoRank)
    return call("PMPI_Isend", data, count, type, peer, tag, communicator, request);
  Message message = open(envelope, true);
  // The synchronous form never lets a short message go ahead, so the eager limit has no say.
  const int code = call("PMPI_Issend", data, count, type, peer, tag, communicator, request);
  open_[*request] = std::move(message);
  return code;
}

int Messages::receive(const Envelope& envelope, Handle* request) {
  auto [data, count, type, peer, tag, communicator] = envelope;
  if (peer == kNoRank)
    return call("PMPI_Irecv", data, count, type, peer, tag, communicator, request);
  Message message = open(envelope, false);
  if (record::Call()->mode() != record::Mode::free && !message.bytes.empty()) {
    message.held_back.assign(message.bytes.begin(), message.bytes.end());
    std::ranges::fill(message.bytes, kNotYetReceived);
    data = message.held_back.data();
  }
  const int code = call("PMPI_Irecv", data, count, type, peer, tag, communicator, request);
  open_[*request] = std::move(message);
  return code;
}

void Messages::close(Handle request) {
  const auto found = open_.extract(request);
  if (!found) return;
  const Message& message = found.mapped();
  // MPI has had the memory until now, so a command that was given it meanwhile is in a race.
  use_as_host(message.bytes, !message.is_sent);
  std::ranges::copy(message.held_back, message.bytes.begin());
  record::Call()->add(record::Exchange{message.is_sent ? message.bytes.size() : 0});
}

void Messages::await(std::span<const Handle> requests, bool all, const std::string& purpose) {
  std::vector<Handle> active(requests.begin(), requests.end());
  std::erase(active, null_request());
  std::erase(active, nullptr);  // MPI will say what is wrong with it.
  while (!active.empty()) {
    if (std::erase_if(active, has_ended) > 0) {
      watch_.wait_has_ended();
      if (!all) return;
    } else if (watch_.is_stuck()) {
      const auto known = open_.find(active.front());
      stop_at_deadlock(known != open_.end() ? known->second.purpose : purpose);
    } else {
      ::usleep(kMicrosecondsBetweenPolls);
    }
  }
}

void Messages::meet(const char* function, Handle communicator) {
  Handle request = nullptr;
  call("PMPI_Ibarrier", communicator, &request);
  await({&request, 1}, true, fmt::format("for every rank to call {}", function));
  call("PMPI_Wait", &request, kIgnoreStatus);
}

void Messages::stop_at_deadlock(const std::string& purpose) const {
  record::Call()->add(record::Fault{
      {.kind = FindingKind::hang,
       .title = record::kDeadlockTitle,
       .label = fmt::format("rank {} waits here {}", rank_, purpose),
       .detail = "Every rank is waiting, so none can do what another waits for. A send may wait "
                 "until it is received. MPI often lets a short message go ahead, which hides the "
                 "fault until the problem grows. This check never does.",
       .cure = "Start every receive and send, with `MPI_Irecv` and `MPI_Isend`, before you wait "
               "for any, or use `MPI_Sendrecv`. Each send needs a receive that names its sender "
               "and its tag."}});
  watch_.leave_together();
  leave();
}

}  // namespace lockstep::open_mpi
