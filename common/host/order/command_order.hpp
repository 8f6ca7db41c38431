// Happens-before between the commands that a host gives to a device, in any of the three APIs.
//
// The idea. A command follows those that it names, such as the one before it in its stream or the
// events in its wait list, and all that the host had waited for when it was issued. Commands are
// laid in chains, in which each follows the one before, and a vector clock holds the last command
// that is covered in each chain. An in-order queue is usually one chain; commands that nothing
// orders, as in an out-of-order queue, take a chain each.
//
// The invariant. A clock that covers a command also covers all that the command follows.
//
// An example. Stream A uploads (1) and runs a kernel (2). Stream B waits for an event after the
// upload, and downloads (3). Commands 1 and 2 are chain 0. Command 3 starts chain 1, since it does
// not follow 2, and has the clock [1]. So 2 and 3 are unordered, and race if their footprints
// clash.
//
// The CUDA runtime judges commands with this as they run, when the emulator knows every byte that a
// kernel used. OpenCL and Vulkan programs are judged afterwards, from the record of their calls.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "host/order/footprint.hpp"

namespace lockstep::programs {

struct Timestamp;

/// A set of commands that holds all that its members follow.
class VectorClock {
 public:
  [[nodiscard]] bool covers(const Timestamp& command) const;
  /// Adds the command, and all that it follows.
  void include(const Timestamp& command);

  bool operator==(const VectorClock&) const = default;

 private:
  void advance(std::size_t chain, std::uint64_t number);

  /// By chain.
  std::vector<std::uint64_t> latest_;
};

/// A command's place in the order.
struct Timestamp {
  /// Counts the commands from 1, in the order of issue.
  std::uint64_t number = 0;
  std::size_t chain = 0;
  /// What ends before it starts. The many commands that follow one barrier share one clock.
  std::shared_ptr<const VectorClock> before;

  /// Whether `other` is this command, or one that it follows.
  [[nodiscard]] bool covers(const Timestamp& other) const {
    return number == other.number || before->covers(other);
  }
};

class CommandOrder {
 public:
  /// Adds a command that follows `after`. It carries on the chain of the first of them that it can.
  Timestamp issue(const std::vector<const Timestamp*>& after);
  /// The host has learned that the command has ended.
  void wait_for(const Timestamp& command) { host_.include(command); }
  /// What the host knows to have ended.
  [[nodiscard]] const VectorClock& host() const { return host_; }

 private:
  [[nodiscard]] std::size_t chain_for(const std::vector<const Timestamp*>& after) const;

  VectorClock host_;
  /// The last command's `before`.
  std::shared_ptr<const VectorClock> before_ = std::make_shared<VectorClock>();
  /// The number of each chain's last command.
  std::vector<std::uint64_t> chain_ends_;
  std::uint64_t issued_ = 0;
};

/// Where two commands race: neither follows the other, and their footprints clash.
template <class Address>
auto race_between(const Timestamp& mine, const Footprint<Address>& my_bytes,
                  const Timestamp& theirs, const Footprint<Address>& their_bytes) {
  return mine.covers(theirs) || theirs.covers(mine) ? std::nullopt
                                                    : my_bytes.clash_with(their_bytes);
}

}  // namespace lockstep::programs
