#pragma once

#include <sched.h>

namespace lockstep::bench {

/// Gives each of OpenMP's and OpenBLAS's threads a core of its own, since after a pause the
/// scheduler often wakes two on one. The calling thread is freed again at the end, or workers would
/// inherit its one core.
class PinnedThreads {
 public:
  PinnedThreads();
  PinnedThreads(const PinnedThreads&) = delete;
  PinnedThreads& operator=(const PinnedThreads&) = delete;
  ~PinnedThreads() { ::sched_setaffinity(0, sizeof allowed_, &allowed_); }

 private:
  cpu_set_t allowed_{};
};

}  // namespace lockstep::bench
