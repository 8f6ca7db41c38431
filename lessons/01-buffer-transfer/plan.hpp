#pragma once

// How Lockstep launches your kernel. This is the code that runs, and you need not change it. A Plan
// is a list of launches, and an Array is a buffer on the device.

#include "course/lesson.hpp"

namespace lockstep::buffer_transfer {

inline constexpr std::uint32_t kGroupSize = 64;

/// Both buffers have `n` floats. `source` is uploaded before the launch, and `target` is downloaded
/// after it.
struct CopyData {
  std::size_t n = 0;
  Array<float> source;
  Array<float> target;
};

/// One thread for each element.
inline void copy(Plan& plan, const CopyData& data) {
  // This compiles your file, as if it began with `#define GROUP_SIZE 64`.
  const auto kernel = plan.kernel("copy", {{"GROUP_SIZE", std::to_string(kGroupSize)}});

  // A launch can have only so many groups, so an array of millions may be cut into pieces. Any
  // other is one piece, in which `first` is 0 and each slice is the whole buffer.
  for (const auto& [first, n] : plan.pieces(data.n, kGroupSize)) {
    // `cover` rounds up to whole groups, so the last group may have spare threads.
    const LaunchShape shape = cover(n, kGroupSize);
    // After the shape come the kernel's arguments, in order. `u32` makes an unsigned int.
    kernel.launch(shape, data.source.slice(first, n), data.target.slice(first, n), u32(n));
  }
}

}  // namespace lockstep::buffer_transfer
