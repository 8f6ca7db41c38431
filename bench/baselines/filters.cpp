// The image filters. The blur is separable, which a CPU program would use: down, then across.

#include <algorithm>
#include <cmath>

#include "baselines/baseline.hpp"

namespace lockstep::bench::filters {

constexpr std::ptrdiff_t kRadius = 2;

[[gnu::always_inline]] inline float weigh(float a, float b, float c, float d, float e) {
  return ((a + e) + (4 * (b + d)) + (6 * c)) / 16;
}

/// Blurs one row at a time. Pixels outside the picture repeat the nearest one.
class RowBlur {
 public:
  /// Each blurred row reaches `halo` pixels beyond the picture on both sides.
  RowBlur(const HostData& data, std::ptrdiff_t halo)
      : width(static_cast<std::ptrdiff_t>(data.problem().size.x)),
        height_(static_cast<std::ptrdiff_t>(data.problem().size.y)),
        halo_(halo),
        source_(data.array<float>("source").data()),
        columns_(width + (2 * (kRadius + halo))) {}

  [[gnu::always_inline]] void operator()(std::ptrdiff_t y, float* out) {
    std::array<const float*, 5> rows{};
    for (std::ptrdiff_t j = 0; j < 5; ++j)
      rows[j] = source_ + (std::clamp<std::ptrdiff_t>(y + j - kRadius, 0, height_ - 1) * width);
    const std::ptrdiff_t margin = kRadius + halo_;
    float* in = columns_.data();
#pragma omp simd
    for (std::ptrdiff_t x = 0; x < width; ++x)
      in[margin + x] = weigh(rows[0][x], rows[1][x], rows[2][x], rows[3][x], rows[4][x]);
    std::fill_n(in, margin, in[margin]);
    std::fill_n(in + margin + width, margin, in[margin + width - 1]);
    const std::ptrdiff_t length = width + (2 * halo_);
#pragma omp simd
    for (std::ptrdiff_t x = 0; x < length; ++x)
      out[x] = weigh(in[x], in[x + 1], in[x + 2], in[x + 3], in[x + 4]);
  }

  const std::ptrdiff_t width;

 private:
  std::ptrdiff_t height_;
  std::ptrdiff_t halo_;
  const float* source_;
  std::vector<float> columns_;
};

LOCKSTEP_NATIVE_VECTORS void blur(const HostData& data, std::size_t first, std::size_t count) {
  RowBlur blur_row(data, 0);
  const std::span<float> target = data.array<float>("target");
  for (std::size_t y = first; y < first + count; ++y)
    blur_row(static_cast<std::ptrdiff_t>(y), &target[y * blur_row.width]);
}

LOCKSTEP_NATIVE_VECTORS void edges(const HostData& data, std::size_t first, std::size_t count) {
  RowBlur blur_row(data, 1);
  const std::ptrdiff_t width = blur_row.width;
  std::vector<float> three_rows(3 * (width + 2));
  float* above = three_rows.data();
  float* level = above + width + 2;
  float* below = level + width + 2;
  blur_row(static_cast<std::ptrdiff_t>(first) - 1, level);
  blur_row(static_cast<std::ptrdiff_t>(first), below);
  for (std::size_t y = first; y < first + count; ++y) {
    above = std::exchange(level, std::exchange(below, above));
    blur_row(static_cast<std::ptrdiff_t>(y) + 1, below);
    float* out = &data.array<float>("target")[y * width];
#pragma omp simd
    for (std::ptrdiff_t x = 0; x < width; ++x) {
      const float gx =
          (above[x + 2] - above[x]) + (2 * (level[x + 2] - level[x])) + (below[x + 2] - below[x]);
      const float gy = (below[x] - above[x]) + (2 * (below[x + 1] - above[x + 1])) +
                       (below[x + 2] - above[x + 2]);
      out[x] = std::sqrt((gx * gx) + (gy * gy));
    }
  }
}

std::size_t height(const HostData& data) { return data.problem().size.y; }

[[maybe_unused]] const std::array kRegistrations{on_one_core_and_all<blur, height>("blur"),
                                                 on_one_core_and_all<edges, height>("edges")};

}  // namespace lockstep::bench::filters
