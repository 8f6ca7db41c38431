#pragma once

// All that a peer's module shares with the benchmark program. nvcc compiles it too.

#include <cstddef>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace lockstep::bench {

/// A lesson's problem, without its data.
struct PeerJob {
  struct Array {
    std::string name;
    std::size_t bytes = 0;
  };

  std::string operation;
  std::size_t x = 1;
  std::size_t y = 1;
  std::size_t z = 1;
  std::map<std::string, double> numbers;
  std::vector<Array> arrays;
  /// The number in the device's id.
  std::size_t device = 0;

  [[nodiscard]] std::size_t id_of(const std::string& name) const {
    for (std::size_t id = 0; id < arrays.size(); ++id) {
      if (arrays[id].name == name) return id;
    }
    throw std::runtime_error("the problem has no array called " + name);
  }
  [[nodiscard]] float number(const std::string& name) const {
    return static_cast<float>(numbers.at(name));
  }
};

/// A job's arrays on a device, and one library's way to do it. Each call blocks until it is done,
/// and throws std::runtime_error if it fails.
class Peer {
 public:
  Peer() = default;
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;
  virtual ~Peer() = default;

  virtual void upload(std::size_t id, const void* from) = 0;
  virtual void download(std::size_t id, void* to) = 0;
  /// Returns the seconds between the device's timestamps.
  virtual double run() = 0;
};

}  // namespace lockstep::bench

extern "C" {
const char* lockstep_peer_name();
/// Null if the library lacks the operation. The caller owns the result.
lockstep::bench::Peer* lockstep_peer(const lockstep::bench::PeerJob& job);
}
