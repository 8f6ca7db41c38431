#include "host/observers/io_observer/deadlock.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "support/descriptor.hpp"

namespace lockstep::open_mpi {
namespace {

// A short message needs a few rounds, and each round moves at least one piece of 32 KiB.
constexpr std::uint64_t kLeastRounds = 200;
constexpr std::uint64_t kBytesForEachRound = 4096;

}  // namespace

void DeadlockWatch::join(const std::string& file, int rank, int ranks) {
  const auto count = static_cast<std::size_t>(ranks);
  const std::size_t bytes = sizeof(Shared) + (count * sizeof(counts_[0]));
  const Descriptor opened(::open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!opened || ::ftruncate(opened.get(), static_cast<off_t>(bytes)) != 0) return;
  void* memory = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, opened.get(), 0);
  if (memory == MAP_FAILED) return;
  shared_ = static_cast<Shared*>(memory);
  counts_ = {reinterpret_cast<std::atomic<std::uint64_t>*>(shared_ + 1), count};
  rank_ = static_cast<std::size_t>(rank);
}

void DeadlockWatch::allow_for(std::uint64_t bytes) const {
  if (shared_ == nullptr) return;
  std::uint64_t known = shared_->longest_message;
  while (known < bytes && !shared_->longest_message.compare_exchange_weak(known, bytes)) {
  }
}

bool DeadlockWatch::is_stuck() const {
  if (shared_ == nullptr) return false;
  if (shared_->leaving > 0) return true;
  const std::uint64_t epoch = shared_->epoch;
  std::uint64_t least = UINT32_MAX;
  for (const std::uint64_t count : counts_)
    least = std::min(least, count >> 32U == epoch ? count & UINT32_MAX : 0);
  counts_[rank_] = (epoch << 32U) | (least + 1);
  return least > kLeastRounds + (shared_->longest_message / kBytesForEachRound);
}

void DeadlockWatch::wait_has_ended() const {
  if (shared_ != nullptr) ++shared_->epoch;
}

void DeadlockWatch::leave_together() const {
  ++shared_->leaving;
  for (int tries = 0; tries < 5000 && shared_->leaving < counts_.size(); ++tries) ::usleep(1000);
}

}  // namespace lockstep::open_mpi
