#pragma once

// The plans for the kernels in solutions/11-sort/tuned/.

#include "../08-histogram/tile_knobs.hpp"
#include "plan.hpp"

namespace lockstep::radix_sort {

inline constexpr std::uint32_t kByteBits = 8;
inline constexpr std::size_t kByteValues = 256;

/// Calls `record(from, to, pass)` for each byte of keys below 2^bits. Two buffers take turns, with
/// `sorted` last.
template <class Record>
void for_each_byte(Plan& plan, Words keys, Words sorted, std::uint32_t bits, Record record) {
  const Words spare = plan.scratch<std::uint32_t>(keys.size);
  const std::uint32_t passes = u32(ceil_div(bits, kByteBits));
  Words from = keys;
  for (std::uint32_t pass = 0; pass < passes; ++pass) {
    const Words to = (passes - pass) % 2 == 1 ? sorted : spare;
    record(from, to, pass);
    from = to;
  }
}

/// For CUDA: one launch counts every digit, and then each pass is one launch.
inline void sort_by_sweeps(Plan& plan, Words keys, Words sorted, std::uint32_t bits) {
  const std::size_t n = keys.size;
  if (n >= std::size_t{1} << 30) throw InputError("the tuned sort takes fewer than 2^30 keys.");
  const tiles::TileKnobs knobs(plan, {256, 384, 512}, {32, 8, 12, 16, 20, 24});
  // A row of counters for each warp, the tile, `moves`, and the scan's few words.
  tiles::require_shared_words(plan,
                              ((knobs.group_size / 32 + 1) * kByteValues) + knobs.tile() + 17);
  const std::size_t groups = ceil_div(n, knobs.tile());

  // All that must start at zero is in one buffer, cleared at once. It has rows of 256: the totals
  // for each pass, then for each pass a row for the ticket and a row of posts for each tile.
  constexpr std::size_t kPasses = 32 / kByteBits;
  const Words state = plan.scratch<std::uint32_t>(kPasses * (groups + 2) * kByteValues);
  const auto rows = [&](std::size_t first, std::size_t count) {
    return state.slice(first * kByteValues, count * kByteValues);
  };
  plan.zero(state);

  // A few blocks for each multiprocessor: any more would only have more bins to merge.
  const std::size_t counters =
      std::min<std::size_t>(groups, std::size_t{2} * std::max(plan.device().compute_units, 1U));
  plan.kernel("totals_gpu", {{"GROUP_SIZE", "512"}})
      .launch({{u32(counters)}, {512}}, keys, rows(0, kPasses), u32(n));

  const auto sweep = plan.kernel("sweep_gpu", knobs.defines());
  for_each_byte(plan, keys, sorted, bits, [&](Words from, Words to, std::uint32_t pass) {
    const std::size_t ticket = kPasses + (pass * (groups + 1));
    sweep.launch(knobs.shape(groups), from, rows(pass, 1), to, rows(ticket, 1),
                 rows(ticket + 1, groups), u32(n), pass * kByteBits);
  });
}

/// For OpenCL and Vulkan on a GPU: count, scan and scatter, so that no group waits for another.
inline void sort_by_tiles(Plan& plan, Words keys, Words sorted, std::uint32_t bits) {
  const tiles::TileKnobs knobs(plan, {256, 128, 512}, {16, 8, 12, 24, 32});
  // The tile, or a row of counters for each team of 16 if that is more; and `moves`.
  tiles::require_shared_words(
      plan, std::max(knobs.tile(), knobs.group_size / 16 * kByteValues) + kByteValues);
  const std::size_t n = keys.size;
  const std::size_t groups = ceil_div(n, knobs.tile());
  const Words spans = plan.scratch<std::uint32_t>(groups * kByteValues);
  const Words places = plan.scratch<std::uint32_t>(spans.size);

  const auto count = plan.kernel("count_gpu", knobs.defines());
  const auto place = plan.kernel("places_gpu", {{"GROUP_SIZE", std::to_string(knobs.group_size)}});
  const auto scatter = plan.kernel("scatter_gpu", knobs.defines());
  constexpr std::size_t kColumnsEach = 8;
  for_each_byte(plan, keys, sorted, bits, [&](Words from, Words to, std::uint32_t pass) {
    count.launch(knobs.shape(groups), from, spans, u32(n), pass * kByteBits);
    place.launch(knobs.shape(kByteValues / kColumnsEach), spans, places, u32(groups));
    scatter.launch(knobs.shape(groups), from, spans, places, to, u32(n), pass * kByteBits);
  });
}

/// For OpenCL on a CPU: split by the top byte, and finish each bucket in the cache.
inline void sort_by_buckets(Plan& plan, Words keys, Words sorted) {
  // Many parts for each core let the driver share them out evenly. But short parts would write to
  // the same cache lines as their neighbours.
  const std::size_t wanted =
      std::size_t{plan.knob("parts_per_core", {16, 2, 4, 8, 32})} * plan.device().compute_units;
  const std::size_t parts =
      std::clamp<std::size_t>(std::min(wanted, keys.size / 65'536), 3, kByteValues);
  const LaunchShape shape{{u32(parts)}, {1}};
  const Words counts = plan.scratch<std::uint32_t>(parts * kByteValues);
  const Words edges = plan.scratch<std::uint32_t>(kByteValues + 1);
  const Words spare = plan.scratch<std::uint32_t>(keys.size);

  plan.kernel("count_cpu").launch(shape, keys, counts, u32(keys.size));
  plan.kernel("split_cpu").launch(shape, keys, counts, sorted, edges, u32(keys.size));
  plan.kernel("finish_cpu").launch(shape, sorted, spare, edges);
}

/// For Vulkan on a CPU: the lesson's plan and its scan, with a long run in place of each tile.
inline void sort_by_runs(Plan& plan, Words keys, Words sorted, std::uint32_t bits) {
  const tiles::RunKnobs knobs(plan, {20'000, 5'000, 10'000, 40'000});
  const std::size_t n = keys.size;
  const Words counts = plan.scratch<std::uint32_t>(knobs.threads(n) * kByteValues);
  const Words starts = plan.scratch<std::uint32_t>(counts.size);

  const auto tally = plan.kernel("tally_cpu", knobs.defines());
  const auto scatter = plan.kernel("scatter_cpu", knobs.defines());
  for_each_byte(plan, keys, sorted, bits, [&](Words from, Words to, std::uint32_t pass) {
    tally.launch(knobs.shape(n), from, counts, u32(n), pass * kByteBits);
    scan::record_scan(plan, counts, starts, "../");
    scatter.launch(knobs.shape(n), from, starts, to, u32(n), pass * kByteBits);
  });
}

}  // namespace lockstep::radix_sort
