#pragma once

#include "compute/device_info.hpp"
#include "course/problem.hpp"
#include "peers/peer.hpp"
#include "support/library.hpp"

namespace lockstep::bench {

/// A module in lib/ that runs problems on another library, such as CLBlast.
class PeerLibrary {
 public:
  explicit PeerLibrary(const std::string& file) : library_(file) {}

  /// With its version: "CLBlast 1.5.3".
  [[nodiscard]] std::string name() const;
  /// Null if the library lacks the operation. Throws if it cannot be loaded, or refuses the
  /// problem.
  [[nodiscard]] std::unique_ptr<Peer> prepare(const std::string& operation, const Problem& problem,
                                              const DeviceInfo& device) const;

 private:
  Library library_;
};

/// Those that were built.
std::vector<PeerLibrary> peer_libraries(Backend backend);

/// Uploads the inputs, and poisons the outputs. Returns the seconds that the inputs took.
double upload_to(Peer& peer, const Problem& problem);
/// Sets `seconds` to what the outputs took.
Results download_from(Peer& peer, const Problem& problem, double& seconds);

}  // namespace lockstep::bench
