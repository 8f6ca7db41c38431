#include "inspect/async_copies.hpp"

namespace lockstep::inspect {

const AsyncCopies::Copy& AsyncCopies::start(SiteId site, std::uint64_t event,
                                            std::uint64_t digest) {
  if (starts_++ % group_threads_ == 0)
    copies_.push_back({site, event != 0 ? event : starts_, digest});
  is_copying_ = true;
  return copies_.back();
}

void AsyncCopies::wait(std::uint64_t event) {
  for (Copy& copy : copies_) copy.waits += copy.event == event ? 1 : 0;
}

void AsyncCopies::pass_barrier() {
  std::erase_if(copies_, [&](const Copy& copy) { return copy.waits >= group_threads_; });
}

const AsyncCopies::Copy* AsyncCopies::access(const std::byte* address, std::size_t bytes,
                                             bool writes) {
  const auto is_among = [&](const std::map<const std::byte*, const std::byte*>& pieces) {
    const auto after = pieces.lower_bound(address + bytes);
    return after != pieces.begin() && std::prev(after)->second > address;
  };
  if (is_copying_) copies_.back().pieces[writes ? 1 : 0][address] = address + bytes;
  for (const Copy& copy : copies_) {
    if (is_copying_ && &copy == &copies_.back()) break;
    if (is_among(copy.pieces[1]) || (writes && is_among(copy.pieces[0]))) return &copy;
  }
  return nullptr;
}

}  // namespace lockstep::inspect
