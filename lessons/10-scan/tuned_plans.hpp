#pragma once

// The plans for the kernels in solutions/10-scan/tuned/.

#include "../08-histogram/tile_knobs.hpp"

namespace lockstep::scan {

/// How often a group looks for an earlier one's sum before it works that out for itself.
inline constexpr std::uint32_t kPatience = 1000;

/// The counter from which groups draw their turns, and the words in which they post their sums.
template <class Word>
struct Noticeboard {
  Array<Word> ticket;
  Array<Word> posts;

  /// Both are parts of one array, since on a GPU a second fill would cost as much as a launch.
  Noticeboard(Plan& plan, std::size_t words) {
    constexpr std::size_t kSliceAlignment = 512 / sizeof(Word);
    const Array<Word> both = plan.scratch<Word>(kSliceAlignment + words);
    plan.zero(both);
    ticket = both.slice(0, 1);
    posts = both.slice(kSliceAlignment, words);
  }
};

/// For a GPU: a group for each tile, in one launch.
inline void scan_by_tiles(Plan& plan, Array<std::uint32_t> values, Array<std::uint32_t> sums,
                          std::uint32_t patience) {
  const tiles::TileKnobs knobs(plan, {256, 128, 512}, {32, 8, 16});
  const std::uint32_t width = plan.knob("width", {4, 2});
  const bool is_cuda = plan.device().backend == Backend::cuda;
  // 35 words for each run of 32 vectors, and three more.
  if (!is_cuda) tiles::require_shared_words(plan, (knobs.tile() / width / 32 * 35) + 3);

  const std::size_t n = values.size;
  const std::size_t groups = ceil_div(n, knobs.tile());
  const auto kernel = plan.kernel("scan_gpu", knobs.defines({{"WIDTH", std::to_string(width)}}));
  if (is_cuda) {
    const Noticeboard<std::uint64_t> board(plan, groups);
    kernel.launch(knobs.shape(groups), values, sums, board.ticket, board.posts, u32(n));
  } else {
    const Noticeboard<std::uint32_t> board(plan, 2 * groups);
    kernel.launch(knobs.shape(groups), values, sums, board.ticket, board.posts, u32(n), patience);
  }
}

/// For OpenCL on a CPU: threads that draw chunks until none is left, in one launch.
inline void scan_by_chunks(Plan& plan, Array<std::uint32_t> values, Array<std::uint32_t> sums,
                           std::uint32_t patience) {
  const std::uint32_t chunk = plan.knob("chunk", {32'768, 8'192, 16'384, 65'536, 131'072});
  const std::size_t chunks = ceil_div(values.size, chunk);
  // A driver may hand several groups to one core, so there are spares. They find no chunk left.
  const std::size_t groups = std::size_t{4} * std::max(plan.device().compute_units, 1U);
  const Noticeboard<std::uint32_t> board(plan, 2 * chunks);
  plan.kernel("scan_cpu", {{"CHUNK", std::to_string(chunk)}})
      .launch({{u32(std::min(chunks, groups))}, {1}}, values, sums, board.ticket, board.posts,
              u32(values.size), patience);
}

/// For Vulkan on a CPU: add up each run, and then scan it.
inline void scan_by_runs(Plan& plan, Array<std::uint32_t> values, Array<std::uint32_t> sums) {
  const tiles::RunKnobs knobs(plan, {50'000, 20'000, 100'000});
  const std::size_t n = values.size;
  const auto totals = plan.scratch<std::uint32_t>(knobs.threads(n));
  plan.kernel("totals_cpu", knobs.defines()).launch(knobs.shape(n), values, totals, u32(n));
  plan.kernel("scan_cpu", knobs.defines()).launch(knobs.shape(n), values, totals, sums, u32(n));
}

}  // namespace lockstep::scan
