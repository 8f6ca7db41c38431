// Histograms and sorts of 32-bit integers.

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "baselines/baseline.hpp"

namespace lockstep::bench::keys {

using Word = std::uint32_t;
using Words = std::span<Word>;

constexpr std::size_t kBins = 256;
constexpr std::size_t kLineWords = 16;
constexpr int kTopShift = 24;
using Bins = std::array<Word, kBins>;

/// Part `part` of `parts` that are nearly equal.
Words share_of(Words all, std::size_t part, std::size_t parts) {
  const std::size_t first = all.size() * part / parts;
  return all.subspan(first, (all.size() * (part + 1) / parts) - first);
}

/// Counts `value >> kShift`. Neighbours go to different tables, so that a run of equal values does
/// not wait on one counter.
template <int kShift>
Bins count_bytes(Words values) {
  constexpr std::size_t kTables = 8;
  std::array<std::array<Word, kBins + kLineWords>, kTables> tables{};
  std::size_t i = 0;
  for (; i + kTables <= values.size(); i += kTables) {
    for (std::size_t k = 0; k < kTables; ++k) ++tables[k][values[i + k] >> kShift];
  }
  for (; i < values.size(); ++i) ++tables[0][values[i] >> kShift];

  Bins bins{};
  for (const auto& table : tables) {
    for (std::size_t bin = 0; bin < kBins; ++bin) bins[bin] += table[bin];
  }
  return bins;
}

/// A row of counts for each OpenMP thread's share.
template <int kShift>
std::vector<Bins> count_in_parallel(Words values) {
  std::vector<Bins> rows(openmp_threads());
#pragma omp parallel for schedule(static)
  for (std::size_t part = 0; part < rows.size(); ++part) {
    rows[part] = count_bytes<kShift>(share_of(values, part, rows.size()));
  }
  return rows;
}

void histogram_serial(const HostData& data) {
  const Words bins = data.array<Word>("bins");
  std::fill(bins.begin(), bins.end(), 0);
  for (const Word value : data.array<Word>("values")) ++bins[value];
}

void histogram_openmp(const HostData& data) {
  const Words bins = data.array<Word>("bins");
  std::fill(bins.begin(), bins.end(), 0);
  for (const Bins& row : count_in_parallel<0>(data.array<Word>("values"))) {
    for (std::size_t bin = 0; bin < kBins; ++bin) bins[bin] += row[bin];
  }
}

void sort_serial(const HostData& data) {
  const Words keys = data.array<Word>("keys");
  const Words sorted = data.array<Word>("sorted");
  std::copy(keys.begin(), keys.end(), sorted.begin());
  std::sort(sorted.begin(), sorted.end());
}

/// Moves each key to the next place for its digit.
template <int kShift, std::size_t kRadix>
void scatter(Words keys, Word* to, std::array<Word, kRadix>& next) {
#pragma GCC unroll 4
  for (const Word key : keys) to[next[(key >> kShift) % kRadix]++] = key;
}

/// Moves each key to its bucket. The hardware cannot prefetch for 256 streams, so this does.
void split(Words keys, Words sorted, Bins next) {
  const std::size_t last = sorted.size() - 1;
#pragma GCC unroll 4
  for (const Word key : keys) {
    const std::size_t place = next[key >> kTopShift]++;
    sorted[place] = key;
    __builtin_prefetch(&sorted[std::min(place + kLineWords, last)], 1);
  }
}

/// Sorts keys that agree in their top 8 bits, by two passes of 12.
void sort_bucket(Words keys) {
  constexpr int kBits = 12;
  constexpr std::size_t kRadix = 1 << kBits;
  constexpr std::size_t kFew = 64;
  if (keys.size() <= kFew) {
    std::sort(keys.begin(), keys.end());
    return;
  }
  std::array<Word, kRadix> low{};
  std::array<Word, kRadix> high{};
#pragma GCC unroll 2
  for (const Word key : keys) {
    ++low[key % kRadix];
    ++high[(key >> kBits) % kRadix];
  }
  std::exclusive_scan(low.begin(), low.end(), low.begin(), Word{0});
  std::exclusive_scan(high.begin(), high.end(), high.begin(), Word{0});

  // Kept between runs, as a device's scratch buffers are.
  thread_local std::vector<Word> spare;
  spare.resize(std::max(spare.size(), keys.size()));
  scatter<0>(keys, spare.data(), low);
  scatter<kBits>({spare.data(), keys.size()}, keys.data(), high);
}

/// A radix sort that splits the keys by their top byte, and finishes each bucket in the cache. That
/// beats four passes over the whole array.
void sort_openmp(const HostData& data) {
  const Words keys = data.array<Word>("keys");
  const Words sorted = data.array<Word>("sorted");
  std::vector<Bins> places = count_in_parallel<kTopShift>(keys);
  std::array<Word, kBins + 1> edges{};
  for (std::size_t bin = 0; bin < kBins; ++bin) {
    Word place = edges[bin];
    for (Bins& row : places) place += std::exchange(row[bin], place);
    edges[bin + 1] = place;
  }

#pragma omp parallel
  {
#pragma omp for schedule(static)
    for (std::size_t part = 0; part < places.size(); ++part) {
      split(share_of(keys, part, places.size()), sorted, places[part]);
    }
#pragma omp for schedule(dynamic)
    for (std::size_t bin = 0; bin < kBins; ++bin) {
      sort_bucket(sorted.subspan(edges[bin], edges[bin + 1] - edges[bin]));
    }
  }
}

const BaselineRegistration kRegistration{
    {"histogram", "serial", histogram_serial},
    {"histogram", "OpenMP", histogram_openmp},
    {"sort", "serial", sort_serial},
    {"sort", "OpenMP", sort_openmp},
};

}  // namespace lockstep::bench::keys
