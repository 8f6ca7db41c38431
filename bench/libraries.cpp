#include "libraries.hpp"

#include <fmt/core.h>

#include "compute/memory.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/installation.hpp"
#include "support/stopwatch.hpp"

namespace lockstep::bench {

std::string PeerLibrary::name() const {
  return library_.function<decltype(lockstep_peer_name)>("lockstep_peer_name")();
}

std::unique_ptr<Peer> PeerLibrary::prepare(const std::string& operation, const Problem& problem,
                                           const DeviceInfo& device) const {
  if (!library_) throw Unavailable(fmt::format("A library to compare with: {}.", library_.error()));
  PeerJob job{operation,
              problem.size.x,
              problem.size.y,
              problem.size.z,
              problem.numbers,
              {},
              std::stoul(device.id.substr(device.id.find(':') + 1))};
  for (const HostArray& array : problem.arrays()) job.arrays.push_back({array.name, array.bytes});
  try {
    return std::unique_ptr<Peer>(library_.function<decltype(lockstep_peer)>("lockstep_peer")(job));
  } catch (const std::exception& error) {
    throw MachineError(fmt::format("{} for {}: {}", name(), operation, error.what()));
  }
}

std::vector<PeerLibrary> peer_libraries(Backend backend) {
  const std::string prefix = fmt::format("liblockstep_peer_{}_", words(backend).id);
  std::vector<PeerLibrary> found;
  for (const fs::path& file : sorted_entries(installation_root() / "lib")) {
    if (file.filename().string().starts_with(prefix)) found.emplace_back(file);
  }
  return found;
}

double upload_to(Peer& peer, const Problem& problem) {
  double seconds = 0;
  for (std::size_t id = 0; id < problem.arrays().size(); ++id) {
    const HostArray& array = problem.arrays()[id];
    if (array.content.empty()) {
      peer.upload(id, std::vector(ceil_div(array.bytes, sizeof kPoisonWord), kPoisonWord).data());
      continue;
    }
    const Stopwatch stopwatch;
    peer.upload(id, array.content.data());
    seconds += stopwatch.seconds();
  }
  return seconds;
}

Results download_from(Peer& peer, const Problem& problem, double& seconds) {
  Results results;
  seconds = 0;
  for (const HostArray& array : problem.arrays()) {
    std::byte* content = results.contents.emplace_back(array.bytes).data();
    const Stopwatch stopwatch;
    peer.download(results.contents.size() - 1, content);
    if (array.role != HostArray::Role::input) seconds += stopwatch.seconds();
  }
  return results;
}

}  // namespace lockstep::bench
