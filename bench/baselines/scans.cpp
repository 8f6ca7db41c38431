// Prefix sums and compaction of 32-bit integers.

#include <algorithm>
#include <atomic>
#include <numeric>
#include <thread>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#include "baselines/baseline.hpp"

namespace lockstep::bench::scans {

using Word = std::uint32_t;
using Words = std::span<Word>;

constexpr std::size_t kLineWords = 16;

LOCKSTEP_NATIVE_VECTORS Word total_of(const Word* values, std::size_t count) {
  Word total = 0;
#pragma omp simd reduction(+ : total)
  for (std::size_t i = 0; i < count; ++i) total += values[i];
  return total;
}

/// A piece of an array that fits one core's cache.
struct Chunk {
  std::size_t first;
  std::size_t count;
  /// The sum of all earlier chunks, and of this one.
  Word before;
  Word total;
  /// Where the same thread's next whole chunk starts, or `first` if it has none.
  std::size_t ahead;
};

/// Calls `finish` for each chunk just after adding it up, so that memory is read only once. Threads
/// take chunks in turn, and hand the running sum on. Returns the sum of all the values.
template <class Finish>
Word for_each_chunk(Words values, Finish finish) {
  constexpr std::size_t kChunk = 32'768;
  const std::size_t stride = kChunk * openmp_threads();
  std::atomic<std::size_t> summed = 0;
  Word sum = 0;
#pragma omp parallel for schedule(static, 1)
  for (std::size_t first = 0; first < values.size(); first += kChunk) {
    const std::size_t count = std::min(kChunk, values.size() - first);
    const Word total = total_of(values.data() + first, count);
    while (summed.load(std::memory_order_acquire) != first) std::this_thread::yield();
    const Word before = sum;
    sum += total;
    summed.store(first + kChunk, std::memory_order_release);
    const bool has_next = first + stride + kChunk <= values.size();
    finish(Chunk{first, count, before, total, has_next ? first + stride : first});
  }
  return sum;
}

// Compilers make no vector code of a scan or a compaction by themselves.
#if defined(__x86_64__)

/// Scans a whole number of cache lines, storing past the cache, and prefetches the next chunk.
__attribute__((target("avx2"))) void scan_avx2(const Word* values, Word* sums, const Chunk& chunk) {
  const auto* from = reinterpret_cast<const __m256i*>(values + chunk.first);
  const auto* ahead = reinterpret_cast<const __m256i*>(values + chunk.ahead);
  auto* to = reinterpret_cast<__m256i*>(sums + chunk.first);
  __m256i start = _mm256_set1_epi32(static_cast<int>(chunk.before));
  for (std::size_t line = 0, lines = chunk.count / kLineWords; line < lines; ++line) {
    __builtin_prefetch(ahead + (2 * line), 0, 2);
    for (std::size_t v = 2 * line; v < 2 * (line + 1); ++v) {
      const __m256i eight = from[v];
      __m256i ends = _mm256_add_epi32(eight, _mm256_slli_si256(eight, 4));
      ends = _mm256_add_epi32(ends, _mm256_slli_si256(ends, 8));
      // Those shifts stay within each half, so the upper half still lacks the lower one's total.
      const __m256i halves = _mm256_shuffle_epi32(ends, 0xFF);
      ends = _mm256_add_epi32(ends, _mm256_permute2x128_si256(halves, halves, 0x08));
      _mm256_stream_si256(to + v, _mm256_add_epi32(start, _mm256_sub_epi32(ends, eight)));
      start = _mm256_add_epi32(start, _mm256_permutevar8x32_epi32(ends, _mm256_set1_epi32(7)));
    }
  }
  _mm_sfence();
}

/// The same, a line at a time.
__attribute__((target("avx512f"))) void scan_avx512(const Word* values, Word* sums,
                                                    const Chunk& chunk) {
  const auto* from = reinterpret_cast<const __m512i*>(values + chunk.first);
  const auto* ahead = reinterpret_cast<const __m512i*>(values + chunk.ahead);
  auto* to = reinterpret_cast<__m512i*>(sums + chunk.first);
  __m512i start = _mm512_set1_epi32(static_cast<int>(chunk.before));
  for (std::size_t v = 0, lines = chunk.count / kLineWords; v < lines; ++v) {
    __builtin_prefetch(ahead + v, 0, 2);
    const __m512i line = from[v];
    __m512i ends = _mm512_add_epi32(line, _mm512_maskz_alignr_epi32(0xFFFE, line, line, 15));
    ends = _mm512_add_epi32(ends, _mm512_maskz_alignr_epi32(0xFFFC, ends, ends, 14));
    ends = _mm512_add_epi32(ends, _mm512_maskz_alignr_epi32(0xFFF0, ends, ends, 12));
    ends = _mm512_add_epi32(ends, _mm512_maskz_alignr_epi32(0xFF00, ends, ends, 8));
    _mm512_stream_si512(to + v, _mm512_add_epi32(start, _mm512_sub_epi32(ends, line)));
    start = _mm512_add_epi32(start,
                             _mm512_maskz_permutexvar_epi32(0xFFFF, _mm512_set1_epi32(15), ends));
  }
  _mm_sfence();
}

/// Compacts a whole number of cache lines.
__attribute__((target("avx512f,popcnt"))) void compact_avx512(const Word* values, const Word* keep,
                                                              Word* kept, const Chunk& chunk) {
  kept += chunk.before;
  for (std::size_t i = 0; i < chunk.count; i += kLineWords) {
    __builtin_prefetch(keep + chunk.ahead + i, 0, 2);
    const __m512i flags = _mm512_load_si512(keep + chunk.first + i);
    const __mmask16 wanted = _mm512_test_epi32_mask(flags, flags);
    const int count = __builtin_popcount(wanted);
    // Compressing straight to memory is slow on AMD's processors.
    const __m512i line = _mm512_load_si512(values + chunk.first + i);
    const __m512i packed = _mm512_mask_compress_epi32(line, wanted, line);
    _mm512_mask_storeu_epi32(kept, static_cast<__mmask16>((1U << count) - 1), packed);
    kept += count;
  }
}

#endif

void scan_serial(const HostData& data) {
  const Words values = data.array<Word>("values");
  std::exclusive_scan(values.begin(), values.end(), data.array<Word>("sums").begin(), Word{0});
}

void scan_openmp(const HostData& data) {
  const Words values = data.array<Word>("values");
  Word* sums = data.array<Word>("sums").data();
  for_each_chunk(values, [&](const Chunk& chunk) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2") && chunk.count % kLineWords == 0) {
      (__builtin_cpu_supports("avx512f") ? scan_avx512 : scan_avx2)(values.data(), sums, chunk);
      return;
    }
#endif
    const Words part = values.subspan(chunk.first, chunk.count);
    std::exclusive_scan(part.begin(), part.end(), sums + chunk.first, chunk.before);
  });
}

/// Stores every value and moves on only after those that are kept, since a branch on a random flag
/// is mispredicted half the time. It stops at the last that is kept, so it writes nothing beyond.
void compact_part(const Word* values, const Word* keep, Word* kept, Word total) {
  for (std::size_t i = 0, found = 0; found < total; ++i) {
    kept[found] = values[i];
    found += keep[i];
  }
}

void compact_serial(const HostData& data) {
  const Words keep = data.array<Word>("keep");
  const Word total = data.array<Word>("count")[0] = total_of(keep.data(), keep.size());
  compact_part(data.array<Word>("values").data(), keep.data(), data.array<Word>("kept").data(),
               total);
}

void compact_openmp(const HostData& data) {
  const Word* values = data.array<Word>("values").data();
  const Words keep = data.array<Word>("keep");
  Word* kept = data.array<Word>("kept").data();
  data.array<Word>("count")[0] = for_each_chunk(keep, [&](const Chunk& chunk) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512f") && chunk.count % kLineWords == 0) {
      compact_avx512(values, keep.data(), kept, chunk);
      return;
    }
#endif
    compact_part(values + chunk.first, &keep[chunk.first], kept + chunk.before, chunk.total);
  });
}

const BaselineRegistration kRegistration{
    {"scan", "serial", scan_serial},
    {"scan", "OpenMP", scan_openmp},
    {"compact", "serial", compact_serial},
    {"compact", "OpenMP", compact_openmp},
};

}  // namespace lockstep::bench::scans
