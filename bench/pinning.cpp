#include "pinning.hpp"

#include <cblas.h>
#include <dlfcn.h>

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
  const auto only = [&](std::size_t index) {
    cpu_set_t one{};
    CPU_SET(cores[index % cores.size()], &one);
    return one;
  };
  const auto pin_to = [&](std::size_t index) {
    const cpu_set_t one = only(index);
    ::sched_setaffinity(0, sizeof one, &one);
  };

  // Only once for the others, since waking them leaves them spinning beside the next subject.
  static bool others_are_pinned = false;
  if (!others_are_pinned) {
    std::atomic<std::size_t> next = 1;
    const std::thread::id caller = std::this_thread::get_id();
#pragma omp parallel
    pin_to(std::this_thread::get_id() == caller ? 0 : next++);
    // Only the build of OpenBLAS that has threads of its own has this call. Its last is the caller.
    const auto pin_openblas = reinterpret_cast<int (*)(int, std::size_t, cpu_set_t*)>(
        ::dlsym(RTLD_DEFAULT, "openblas_setaffinity"));
    for (int thread = 0; pin_openblas != nullptr && thread + 1 < openblas_get_num_threads();
         ++thread) {
      cpu_set_t one = only(thread + 1);
      pin_openblas(thread, sizeof one, &one);
    }
    others_are_pinned = true;
  }
  pin_to(0);
}

}  // namespace lockstep::bench
