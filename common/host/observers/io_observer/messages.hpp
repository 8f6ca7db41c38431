#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "host/observers/io_observer/deadlock.hpp"
#include "host/observers/io_observer/open_mpi.hpp"
#include "host/record/entries.hpp"

namespace lockstep::open_mpi {

/// The arguments that a send and a receive have in common.
struct Envelope {
  void* data;
  int count;
  Handle type;
  int peer;
  int tag;
  Handle communicator;
};

/// One rank's messages. They are given no more than MPI promises: a send ends only when it has been
/// received, and a receive's data is there only when the host has waited for it.
class Messages {
 public:
  static Messages& instance();

  /// Follows MPI_Init.
  void start();
  /// Comes before MPI_Finalize.
  void finish();

  int send(const Envelope& envelope, Handle* request);
  int receive(const Envelope& envelope, Handle* request);

  /// Returns when all of the requests, or else one that is not null, could be waited for at once.
  /// Ends the program at a deadlock.
  void await(std::span<const Handle> requests, bool all = true, const std::string& purpose = {});
  /// Returns when all the ranks of a communicator have come to a collective call.
  void meet(const char* function, Handle communicator);

  /// Runs `complete`, which is a call of MPI that may end some of the requests.
  template <class Complete>
  int settle(std::span<Handle> requests, Complete complete) {
    const std::vector<Handle> before(requests.begin(), requests.end());
    const int code = complete();
    for (std::size_t i = 0; i < before.size(); ++i) {
      if (requests[i] != before[i]) close(before[i]);
    }
    return code;
  }

 private:
  struct Message {
    bool is_sent = false;
    /// Empty if the datatype has gaps.
    std::span<std::byte> bytes;
    /// Where a receive really goes, until the host has waited for it.
    std::vector<std::byte> held_back;
    /// Completes "waits here ...".
    std::string purpose;
    record::Origin origin;
  };

  Message open(const Envelope& envelope, bool is_sent) const;
  void close(Handle request);
  [[noreturn]] void stop_at_deadlock(const std::string& purpose) const;

  int rank_ = 0;
  DeadlockWatch watch_;
  std::map<Handle, Message> open_;
};

}  // namespace lockstep::open_mpi
