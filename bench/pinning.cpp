#include "pinning.hpp"

#include <atomic>
#include <thread>
#include <vector>

namespace lockstep::bench {

PinnedThreads::PinnedThreads() {
  ::sched_getaffinity(0, sizeof allowed_, &allowed_);
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &allowed_)) cores.push_back(core);
  }
  const auto pin_to = [&](std::size_t index) {
    cpu_set_t one{};
    CPU_SET(cores[index % cores.size()], &one);
    ::sched_setaffinity(0, sizeof one, &one);
  };

  // Only once for the others, since waking them leaves them spinning beside the next contender.
  static bool others_are_pinned = false;
  if (!others_are_pinned) {
    std::atomic<std::size_t> next = 1;
    const std::thread::id caller = std::this_thread::get_id();
#pragma omp parallel
    pin_to(std::this_thread::get_id() == caller ? 0 : next++);
    others_are_pinned = true;
  }
  pin_to(0);
}

}  // namespace lockstep::bench
