// Finds the host's uses of bytes that a copy from the device never filled.
//
// The idea. To follow every store of the host would be slow. Instead, new host memory is filled
// with a pattern, and so is whatever a copy brings from device memory that nothing had written.
// Only the destinations of copies that leave some of the pattern behind are watched.
//
// An example. `h = malloc(256); cudaMemcpy(h, d, 64, ...); sum += h[16];` leaves the pattern from
// byte 64 on, so the block is watched, and the read finds the pattern and names the copy.
#pragma once

#include <atomic>
#include <span>

#include "cudart/runtime/address_space.hpp"

namespace lockstep::cudart {

/// Set if the program is inspected.
inline std::atomic<bool> marks_unfilled = false;

/// Fills memory with the pattern, if the program is inspected.
void mark_unfilled(std::byte* begin, std::size_t bytes);

class UnfilledMemory {
 public:
  /// A copy has written `copied`, which lies in `block`. `is_set` has a flag for each byte of its
  /// source, or is null.
  void note_download(std::span<const std::byte> block, std::span<std::byte> copied,
                     const std::byte* is_set, const CallSite& site);
  void forget(const void* block) { watched_.erase(static_cast<const std::byte*>(block)); }
  /// The fault, if the host reads a number that was never filled. Narrows `allowed` to the bytes
  /// around it that need no such test.
  std::optional<Finding> judge_read(const std::byte* first, std::size_t bytes, Range& allowed);

 private:
  struct Watched {
    std::span<const std::byte> block;
    /// By the latest copy.
    std::span<const std::byte> copied;
    CallSite site;
  };

  std::map<const std::byte*, Watched> watched_;
};

}  // namespace lockstep::cudart
