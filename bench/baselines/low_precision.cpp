// Products of a matrix of narrow weights and a vector of floats.

#include <cblas.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "baselines/baseline.hpp"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace lockstep::bench::low_precision {

constexpr std::size_t kBlock = 32;

/// Exact for every finite half: the product moves the exponent from one bias to the other.
[[gnu::always_inline]] inline float widen(std::uint32_t half) {
  return std::bit_cast<float>(((half & 0x8000U) << 16U) | ((half & 0x7FFFU) << 13U)) * 0x1p112F;
}

float dot_of_halves(const std::uint16_t* weights, const float* x, std::size_t columns) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t c = 0; c < columns; ++c) sum += widen(weights[c]) * x[c];
  return sum;
}

#if defined(__x86_64__)
/// The compiler does not vectorise with the instruction that widens halves unless it is named.
[[gnu::target("avx2,fma,f16c")]] float dot_of_halves_by_f16c(const std::uint16_t* weights,
                                                             const float* x, std::size_t columns) {
  __m256 sums[kBlock / 8] = {};
  for (std::size_t c = 0; c < columns; c += kBlock) {
    for (std::size_t v = 0; v < kBlock / 8; ++v) {
      const __m128i halves = _mm_loadu_si128(reinterpret_cast<const __m128i*>(weights + c) + v);
      sums[v] += _mm256_cvtph_ps(halves) * _mm256_loadu_ps(x + c + (8 * v));
    }
  }
  const __m256 lanes = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  float sum = 0;
  for (int lane = 0; lane < 8; ++lane) sum += lanes[lane];
  return sum;
}
#endif

void with_halves(const HostData& data, std::size_t first, std::size_t count) {
  auto* dot = dot_of_halves;
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2")) dot = dot_of_halves_by_f16c;
#endif
  const std::span<std::uint16_t> weights = data.array<std::uint16_t>("weights");
  const std::span<float> x = data.array<float>("x");
  const std::span<float> y = data.array<float>("y");
  for (std::size_t row = first; row < first + count; ++row)
    y[row] = dot(&weights[row * x.size()], x.data(), x.size());
}

struct Quantised {
  const std::int8_t* levels;
  const float* scales;
  std::span<const float> x;
  float* y;

  explicit Quantised(const HostData& data)
      : levels(data.array<std::int8_t>("weights").data()),
        scales(data.array<float>("scales").data()),
        x(data.array<float>("x")),
        y(data.array<float>("y").data()) {}
};

/// Rows that share each load of x, and whose sums do not wait for each other.
constexpr std::size_t kRows = 4;

/// `widen_levels` turns as many bytes as `Vector` has lanes into floats.
template <class Vector, void (*widen_levels)(Vector&, const std::int8_t*)>
[[gnu::always_inline]] inline void multiply_rows(const Quantised job, std::size_t first,
                                                 std::size_t end) {
  constexpr std::size_t kLanes = sizeof(Vector) / sizeof(float);
  const std::size_t blocks = job.x.size() / kBlock;
  // The rows are far apart, so that each is part of one long run of memory.
  const std::size_t gap = (end - first + kRows - 1) / kRows;
  for (std::size_t top = first; top < first + gap; ++top) {
    Vector sums[kRows] = {};
    for (std::size_t b = 0; b < blocks; ++b) {
#pragma GCC unroll 4
      for (std::size_t r = 0; r < kRows; ++r) {
        const std::size_t block = (std::min(top + (r * gap), end - 1) * blocks) + b;
        Vector part{};
        for (std::size_t c = 0; c < kBlock; c += kLanes) {
          Vector levels;
          Vector values;
          widen_levels(levels, job.levels + (block * kBlock) + c);
          std::memcpy(&values, &job.x[(b * kBlock) + c], sizeof values);
          part += levels * values;
        }
        sums[r] += part * job.scales[block];
      }
    }
#pragma GCC unroll 4
    for (std::size_t r = 0; r < kRows; ++r) {
      float sum = 0;
      for (std::size_t lane = 0; lane < kLanes; ++lane) sum += sums[r][lane];
      job.y[std::min(top + (r * gap), end - 1)] = sum;
    }
  }
}

using Sixteen = float __attribute__((vector_size(64)));
using Eight = float __attribute__((vector_size(32)));

inline void widen_plainly(Eight& floats, const std::int8_t* bytes) {
  for (int lane = 0; lane < 8; ++lane) floats[lane] = bytes[lane];
}

#if defined(__x86_64__)
// Left to itself, GCC widens bytes in two stages, with shuffles between them.

[[gnu::target("avx512f")]] inline void widen_by_avx512(Sixteen& floats, const std::int8_t* bytes) {
  const __m128i loaded = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes));
  floats = _mm512_maskz_cvtepi32_ps(0xFFFF, _mm512_maskz_cvtepi8_epi32(0xFFFF, loaded));
}

[[gnu::target("avx2")]] inline void widen_by_avx2(Eight& floats, const std::int8_t* bytes) {
  floats = _mm256_cvtepi32_ps(_mm256_cvtepi8_epi32(_mm_loadu_si64(bytes)));
}

[[gnu::target("avx512f"), gnu::flatten]] void rows_by_avx512(const Quantised job, std::size_t first,
                                                             std::size_t end) {
  multiply_rows<Sixteen, widen_by_avx512>(job, first, end);
}

[[gnu::target("avx2,fma"), gnu::flatten]] void rows_by_avx2(const Quantised job, std::size_t first,
                                                            std::size_t end) {
  multiply_rows<Eight, widen_by_avx2>(job, first, end);
}
#endif

void rows_plainly(const Quantised job, std::size_t first, std::size_t end) {
  multiply_rows<Eight, widen_plainly>(job, first, end);
}

void with_bytes(const HostData& data, std::size_t first, std::size_t count) {
  auto* rows = rows_plainly;
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2")) rows = rows_by_avx2;
  if (__builtin_cpu_supports("avx512f")) rows = rows_by_avx512;
#endif
  rows(Quantised(data), first, first + count);
}

LOCKSTEP_NATIVE_VECTORS void widen_row(const Quantised job, std::size_t row, float* weights) {
  const std::size_t blocks = job.x.size() / kBlock;
  for (std::size_t b = 0; b < blocks; ++b) {
    const std::int8_t* levels = job.levels + (((row * blocks) + b) * kBlock);
    const float scale = job.scales[(row * blocks) + b];
#pragma omp simd
    for (std::size_t c = 0; c < kBlock; ++c)
      weights[(b * kBlock) + c] = static_cast<float>(levels[c]) * scale;
  }
}

/// OpenBLAS has no product of bytes, so each thread widens a row at a time, into its cache.
void with_openblas(const HostData& data) {
  const Quantised job(data);
  in_parallel(first_size(data), [&](std::size_t first, std::size_t count) {
    std::vector<float> weights(job.x.size());
    for (std::size_t row = first; row < first + count; ++row) {
      widen_row(job, row, weights.data());
      job.y[row] =
          cblas_sdot(static_cast<blasint>(weights.size()), weights.data(), 1, job.x.data(), 1);
    }
    return 0.0F;
  });
}

[[maybe_unused]] const std::array kRegistrations{
    on_one_core_and_all<with_halves>("matvec-half"), on_one_core_and_all<with_bytes>("matvec-int8"),
    BaselineRegistration{{"matvec-int8", kOpenBlas, with_openblas}}};

}  // namespace lockstep::bench::low_precision
