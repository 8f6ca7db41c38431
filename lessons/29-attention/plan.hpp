#pragma once

// How Lockstep launches your kernels. The last axis of each launch counts the heads.

#include "course/lesson.hpp"

namespace lockstep::attention {

inline constexpr std::uint32_t kHeadSize = 32;
/// Tiles of 64 keys and 64 values take 16 KiB of shared memory, as much as Vulkan guarantees.
inline constexpr std::uint32_t kTile = 64;

inline float scale() { return 1 / std::sqrt(float{kHeadSize}); }

inline Defines defines() {
  return {{"HEAD_SIZE", std::to_string(kHeadSize)}, {"TILE", std::to_string(kTile)}};
}

/// Each array is heads x tokens x kHeadSize.
struct AttentionData {
  std::size_t heads = 0;
  std::size_t tokens = 0;
  Array<float> q;
  Array<float> k;
  Array<float> v;
  Array<float> o;
};

/// Step 1: one thread for each score. x is the key, and y the query.
inline void score(Plan& plan, const AttentionData& data, Array<float> scores) {
  LaunchShape shape = cover(data.tokens, data.tokens, {16, 8});
  shape.groups.z = u32(data.heads);
  plan.kernel("score", defines()).launch(shape, data.q, data.k, scores, u32(data.tokens), scale());
}

/// Step 2: your step 1, and then one thread for each element of `o`.
inline void through_memory(Plan& plan, const AttentionData& data) {
  const Array<float> scores = plan.scratch<float>(data.heads * data.tokens * data.tokens);
  score(plan, data, scores);
  LaunchShape shape = cover(kHeadSize, data.tokens, {kHeadSize, 4});
  shape.groups.z = u32(data.heads);
  plan.kernel("blend", defines()).launch(shape, scores, data.v, data.o, u32(data.tokens));
}

/// Step 3: one thread for each query, and nowhere to put the scores.
inline void in_tiles(Plan& plan, const AttentionData& data) {
  plan.kernel("attend", defines())
      .launch(cover(data.tokens, data.heads, {kTile, 1}), data.q, data.k, data.v, data.o,
              u32(data.tokens), scale());
}

}  // namespace lockstep::attention
