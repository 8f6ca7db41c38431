// Estimates of pi, with one vector lane for each of the lesson's threads.

#include <algorithm>

#include "baselines/baseline.hpp"

namespace lockstep::bench::darts {

using Word = std::uint32_t;
constexpr std::size_t kLanes = 32;
using Lanes = std::array<Word, kLanes>;

[[gnu::always_inline]] inline Word hit(Word first, Word second) {
  const Word x = (first >> 17U) | 1U;
  const Word y = (second >> 17U) | 1U;
  return (x * x) + (y * y) < (1U << 30U) ? 1 : 0;
}

[[gnu::always_inline]] inline Word draw(Word& a, Word& b, Word& c, Word& d) {
  a = ((a & 0xFFFFFFFE) << 12U) ^ (((a << 13U) ^ a) >> 19U);
  b = ((b & 0xFFFFFFF8) << 4U) ^ (((b << 2U) ^ b) >> 25U);
  c = ((c & 0xFFFFFFF0) << 17U) ^ (((c << 3U) ^ c) >> 11U);
  d = (1664525 * d) + 1013904223;
  return a ^ b ^ c ^ d;
}

LOCKSTEP_NATIVE_VECTORS void from_states(const HostData& data, std::size_t first,
                                         std::size_t count) {
  const std::span<Word> states = data.array<Word>("states");
  const std::size_t throws = data.problem().size.y;
  for (std::size_t start = first; start < first + count; start += kLanes) {
    const std::size_t used = std::min(kLanes, first + count - start);
    std::array<Lanes, 4> z{};
    Lanes hits{};
    for (std::size_t i = 0; i < 4 * used; ++i) z[i % 4][i / 4] = states[(4 * start) + i];
    for (std::size_t dart = 0; dart < throws; ++dart) {
#pragma omp simd
      for (std::size_t t = 0; t < kLanes; ++t) {
        const Word x = draw(z[0][t], z[1][t], z[2][t], z[3][t]);
        hits[t] += hit(x, draw(z[0][t], z[1][t], z[2][t], z[3][t]));
      }
    }
    for (std::size_t i = 0; i < 4 * used; ++i) states[(4 * start) + i] = z[i % 4][i / 4];
    std::copy_n(hits.begin(), used, &data.array<Word>("hits")[start]);
  }
}

/// The two darts of Philox4x32-10 on the counter (pair, thread, 0, 0).
[[gnu::always_inline]] inline Word two_darts(Word pair, Word thread, Word key0, Word key1) {
  Word a = pair;
  Word b = thread;
  Word c = 0;
  Word d = 0;
#pragma GCC unroll 10
  for (Word round = 0; round < 10; ++round) {
    const std::uint64_t left = std::uint64_t{0xD2511F53} * a;
    const std::uint64_t right = std::uint64_t{0xCD9E8D57} * c;
    a = static_cast<Word>(right >> 32U) ^ b ^ (key0 + (round * 0x9E3779B9));
    b = static_cast<Word>(right);
    c = static_cast<Word>(left >> 32U) ^ d ^ (key1 + (round * 0xBB67AE85));
    d = static_cast<Word>(left);
  }
  return hit(a, b) + hit(c, d);
}

LOCKSTEP_NATIVE_VECTORS void from_counters(const HostData& data, std::size_t first,
                                           std::size_t count) {
  const auto key0 = static_cast<Word>(data.problem().numbers.at("key0"));
  const auto key1 = static_cast<Word>(data.problem().numbers.at("key1"));
  const auto pairs = static_cast<Word>((data.problem().size.y + 1) / 2);
  for (std::size_t thread = first; thread < first + count; ++thread) {
    Word hits = 0;
#pragma omp simd reduction(+ : hits)
    for (Word pair = 0; pair < pairs; ++pair)
      hits += two_darts(pair, static_cast<Word>(thread), key0, key1);
    data.array<Word>("hits")[thread] = hits;
  }
}

[[maybe_unused]] const std::array kRegistrations{
    on_one_core_and_all<from_states>("darts-stateful"),
    on_one_core_and_all<from_counters>("darts-philox")};

}  // namespace lockstep::bench::darts
