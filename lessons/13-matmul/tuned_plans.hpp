#pragma once

// The plans for the kernels in solutions/13-matmul/tuned/.

#include <algorithm>

#include "plan.hpp"
#include "support/errors.hpp"

namespace lockstep::matmul {

/// For one thread, on NVIDIA's GPUs.
inline constexpr std::uint32_t kMostRegisters = 255;

/// A knob whose default depends on the device or the problem.
inline std::uint32_t knob_from(Plan& plan, const std::string& key, std::uint32_t first,
                               std::vector<std::uint32_t> values) {
  std::ranges::rotate(values, std::ranges::find(values, first));
  return plan.knob(key, values);
}

/// Tuned: vector loads, large blocks of registers and two pairs of tiles.
inline void for_gpu(Plan& plan, const ProductData& data) {
  // Either default takes more shared memory than the 16 KiB that Vulkan guarantees.
  const Limits& limits = plan.device().limits;
  const bool has_room = limits.shared_bytes >= 32'768;
  // Tiles of 128 x 128, with 8 x 16 sums for each thread, load least. But a large GPU holds about
  // 256 of them at once, and a product of 1024 x 1024 has only 64.
  const bool is_wide = has_room && ceil_div(data.rows, 128) * ceil_div(data.columns, 128) >= 256;
  const std::uint32_t rows = plan.knob("tile_rows", {128, 64});
  const std::uint32_t columns = knob_from(plan, "tile_columns", is_wide ? 128 : 64, {64, 128});
  // Either way, a thread does 1,024 multiply-adds between barriers.
  const std::uint32_t depth = knob_from(plan, "tile_depth", has_room && !is_wide ? 16 : 8, {8, 16});
  const std::uint32_t thread_rows = plan.knob("thread_rows", {8, 4, 16});
  const std::uint32_t thread_columns =
      knob_from(plan, "thread_columns", is_wide ? 16 : 8, {8, 4, 16});
  if (thread_rows * thread_columns > kMostRegisters) {
    throw InputError(fmt::format("{} x {} sums do not fit in a thread's {} registers.", thread_rows,
                                 thread_columns, kMostRegisters));
  }

  const std::uint32_t threads = (rows / thread_rows) * (columns / thread_columns);
  if (const std::uint32_t vectors = std::min(rows, columns) * depth / 4; vectors < threads) {
    throw InputError(fmt::format("a tile of {} x {} has only {} vectors for {} threads to load.",
                                 std::min(rows, columns), depth, vectors, threads));
  }
  // Two of each tile, and the spare vectors of a's.
  const std::size_t bytes = 2 * sizeof(float) * (((rows + columns) * depth) + 32);
  if (bytes > limits.shared_bytes || threads > limits.group_threads) {
    throw KernelError(
        Finding{.kind = FindingKind::bad_launch,
                .title = "too large a tile",
                .detail = fmt::format("A group needs {} threads and {} bytes of shared memory, and "
                                      "this device allows {} and {}.",
                                      threads, with_commas(bytes), limits.group_threads,
                                      with_commas(limits.shared_bytes)),
                .cure = "Choose a smaller one.",
                .code = FindingCode::past_limit});
  }
  const bool is_whole =
      data.rows % rows == 0 && data.columns % columns == 0 && data.depth % depth == 0;
  const Extent tiles{u32(ceil_div(data.columns, columns)), u32(ceil_div(data.rows, rows))};
  plan.kernel("sgemm_gpu", {{"TILE_ROWS", std::to_string(rows)},
                            {"TILE_COLUMNS", std::to_string(columns)},
                            {"TILE_DEPTH", std::to_string(depth)},
                            {"THREAD_ROWS", std::to_string(thread_rows)},
                            {"THREAD_COLUMNS", std::to_string(thread_columns)},
                            {"ALIGNED", data.columns % 4 == 0 && data.depth % 4 == 0 ? "1" : "0"},
                            {"WHOLE_TILES", is_whole ? "1" : "0"}})
      .launch({tiles, {threads}}, data.a, data.b, data.c, u32(data.rows), u32(data.columns),
              u32(data.depth));
}

/// How many float16s wide a block of six rows can be, and stay in this processor's registers.
inline std::uint32_t vectors_in_registers() {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx512f")) return 4;
#endif
  return 1;
}

/// Tuned: b is copied into panels, and then groups of one thread each compute a block of c.
inline void for_opencl_cpu(Plan& plan, const ProductData& data) {
  constexpr std::size_t kLanes = 16;
  constexpr std::size_t kRowsPacked = 16;
  const std::uint32_t rows = plan.knob("thread_rows", {6, 4, 8, 12});
  const std::uint32_t vectors = knob_from(plan, "vectors", vectors_in_registers(), {1, 2, 3, 4});
  const Defines defines{{"ROWS", std::to_string(rows)}, {"VECTORS", std::to_string(vectors)}};

  const std::size_t count = ceil_div(data.columns, vectors * kLanes);
  const Array<float> panels = plan.scratch<float>(count * data.depth * vectors * kLanes);
  plan.kernel("pack_cpu", {{"VECTORS", std::to_string(vectors)}})
      .launch(cover(ceil_div(data.depth, kRowsPacked), 1), data.b, panels, u32(data.columns),
              u32(data.depth));
  plan.kernel("sgemm_cpu", defines)
      .launch(cover(ceil_div(data.rows, rows), count, {1, 1}), data.a, panels, data.c,
              u32(data.rows), u32(data.columns), u32(data.depth));
}

/// Tuned: one thread for each large block of c, in groups that fill lavapipe's vectors.
inline void for_vulkan_cpu(Plan& plan, const ProductData& data) {
  const std::uint32_t rows = plan.knob("thread_rows", {16, 4, 8});
  const std::uint32_t columns = plan.knob("thread_columns", {16, 4, 8});
  plan.kernel("sgemm_cpu", {{"ROWS", std::to_string(rows)},
                            {"COLUMNS", std::to_string(columns)},
                            {"ALIGNED", data.columns % 2 == 0 && data.depth % 2 == 0 ? "1" : "0"}})
      .launch(cover(ceil_div(data.columns, columns), ceil_div(data.rows, rows), {8, 1}), data.a,
              data.b, data.c, u32(data.rows), u32(data.columns), u32(data.depth));
}

}  // namespace lockstep::matmul
