#pragma once

// The plans for the kernels in solutions/29-attention/tuned/.

#include "plan.hpp"

namespace lockstep::attention {

/// Tuned: several keys at a time. The heads run along x, so that groups start in order of length.
inline void for_gpu(Plan& plan, const AttentionData& data) {
  const std::uint32_t group_size = plan.knob("group_size", {64, 32, 128});
  const Extent groups{u32(data.heads), u32(ceil_div(data.tokens, group_size))};
  plan.kernel("attend_gpu", {{"HEAD_SIZE", std::to_string(kHeadSize)},
                             {"GROUP_SIZE", std::to_string(group_size)},
                             {"KEYS", std::to_string(plan.knob("keys", {4, 2, 8}))}})
      .launch({groups, {group_size}}, data.q, data.k, data.v, data.o, u32(data.tokens), scale());
}

/// Tuned: one thread for every 32 queries, which are the lanes of its vectors.
inline void for_cpu(Plan& plan, const AttentionData& data) {
  constexpr std::size_t kQueries = 32;
  // 8 x 2 float16s take half of AVX-512's registers. A processor with narrower ones may prefer 2.
  const std::uint32_t block = plan.knob("block", {8, 4, 2});
  plan.kernel("attend_cpu",
              {{"HEAD_SIZE", std::to_string(kHeadSize)}, {"BLOCK", std::to_string(block)}})
      .launch(cover(ceil_div(data.tokens, kQueries), data.heads, {1, 1}), data.q, data.k, data.v,
              data.o, u32(data.tokens), scale());
}

}  // namespace lockstep::attention
