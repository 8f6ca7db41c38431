// Lesson 20's sweeps, with the same random numbers and so the same moves.

#include <Random123/philox.h>

#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include "baselines/baseline.hpp"

namespace lockstep::bench::path_integral {

struct Job {
  float* paths;
  std::uint32_t* accepted;
  std::size_t sites, chains;
  std::uint32_t first_sweep, sweeps, key0, key1;
  float spacing, coupling, reach;

  explicit Job(const HostData& data)
      : paths(data.array<float>("paths").data()),
        accepted(data.array<std::uint32_t>("accepted").data()),
        sites(number<std::size_t>(data, "sites")),
        chains(data.array<float>("paths").size() / sites),
        first_sweep(number<std::uint32_t>(data, "first_sweep")),
        sweeps(number<std::uint32_t>(data, "sweeps")),
        key0(number<std::uint32_t>(data, "key0")),
        key1(number<std::uint32_t>(data, "key1")),
        spacing(number<float>(data, "spacing")),
        coupling(number<float>(data, "coupling")),
        reach(number<float>(data, "reach")) {}

  template <class T>
  static T number(const HostData& data, const char* name) {
    return static_cast<T>(data.problem().numbers.at(name));
  }
};

[[gnu::always_inline]] inline float fraction(std::uint32_t word) {
  return static_cast<float>(static_cast<std::int32_t>(word >> 8U)) * 0x1p-24F;
}

/// The difference of the two local actions, with the common factors taken out.
[[gnu::always_inline]] inline float change(const Job& job, float neighbours, float x, float moved) {
  const float sum = moved + x;
  return (moved - x) *
         (((sum - neighbours) * (1 / job.spacing)) +
          (sum * job.spacing * (0.5F + (job.coupling * ((moved * moved) + (x * x))))));
}

/// The lesson's C loop.
void serial(const HostData& data) {
  const Job job(data);
  const std::size_t threads = job.sites / 2;
  std::vector<r123::Philox4x32::ctr_type> words(threads);
  for (std::uint32_t chain = 0; chain < job.chains; ++chain) {
    float* path = job.paths + (chain * job.sites);
    for (std::uint32_t sweep = job.first_sweep; sweep < job.first_sweep + job.sweeps; ++sweep) {
      for (std::uint32_t t = 0; t < threads; ++t) {
        words[t] = r123::Philox4x32()({{sweep, t, chain, 0}}, {{job.key0, job.key1}});
      }
      for (std::size_t odd = 0; odd < 2; ++odd) {
        for (std::size_t t = 0; t < threads; ++t) {
          const std::size_t site = (2 * t) + odd;
          const float neighbours = path[site == 0 ? job.sites - 1 : site - 1] +
                                   path[site + 1 == job.sites ? 0 : site + 1];
          const float moved = path[site] + (job.reach * ((2 * fraction(words[t][2 * odd])) - 1));
          if (fraction(words[t][(2 * odd) + 1]) <
              std::exp(-change(job, neighbours, path[site], moved))) {
            path[site] = moved;
            ++job.accepted[(chain * threads) + t];
          }
        }
      }
    }
  }
}

// The fast version gives each chain a lane of a vector.

constexpr std::size_t kLanes = 32;
constexpr std::size_t kMostSites = 256;
template <class T>
using Lanes = std::array<T, kLanes>;

/// exp(-change) to about 1e-6 where it matters, in a form that the compiler can vectorise.
[[gnu::always_inline]] inline float odds(float change) {
  constexpr float kRounder = 0x1.8p23F;
  const float power = change * -std::numbers::log2e_v<float>;
  const float shifted = power + kRounder;
  const float r = (power - (shifted - kRounder)) * std::numbers::ln2_v<float>;
  float series = 1.0F / 720;
#pragma GCC unroll 6
  for (const float term : {1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1.0F, 1.0F}) {
    series = term + (r * series);
  }
  const std::int32_t whole =
      std::bit_cast<std::int32_t>(shifted) - std::bit_cast<std::int32_t>(kRounder);
  const std::int32_t exponent = std::min(std::max(whole, -100), 1);
  return std::bit_cast<float>(std::bit_cast<std::int32_t>(series) + (exponent * (1 << 23)));
}

[[gnu::always_inline]] inline void philox(const Job& job, std::uint32_t sweep, std::uint32_t t,
                                          std::uint32_t first,
                                          std::array<Lanes<std::uint32_t>, 4>& words) {
#pragma omp simd
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
    std::uint32_t x = sweep;
    std::uint32_t y = t;
    std::uint32_t z = first + lane;
    std::uint32_t w = 0;
#pragma GCC unroll 10
    for (std::uint32_t turn = 0; turn < 10; ++turn) {
      const std::uint64_t product0 = std::uint64_t{x} * 0xD2511F53U;
      const std::uint64_t product1 = std::uint64_t{z} * 0xCD9E8D57U;
      x = static_cast<std::uint32_t>(product1 >> 32U) ^ y ^ (job.key0 + (turn * 0x9E3779B9U));
      y = static_cast<std::uint32_t>(product1);
      z = static_cast<std::uint32_t>(product0 >> 32U) ^ w ^ (job.key1 + (turn * 0xBB67AE85U));
      w = static_cast<std::uint32_t>(product0);
    }
    words[0][lane] = x;
    words[1][lane] = y;
    words[2][lane] = z;
    words[3][lane] = w;
  }
}

LOCKSTEP_NATIVE_VECTORS void sweep_lanes(const Job job, std::size_t first) {
  const std::size_t threads = job.sites / 2;
  const std::size_t lanes = std::min(kLanes, job.chains - first);
  alignas(64) std::array<Lanes<float>, kMostSites> path;
  alignas(64) std::array<Lanes<std::uint32_t>, kMostSites / 2> counts;
  alignas(64) std::array<std::array<Lanes<std::uint32_t>, 4>, kMostSites / 2> words;
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    const float* from = job.paths + ((first + std::min(lane, lanes - 1)) * job.sites);
    for (std::size_t site = 0; site < job.sites; ++site) path[site][lane] = from[site];
  }
  std::fill_n(counts.begin(), threads, Lanes<std::uint32_t>{});

  for (std::uint32_t sweep = job.first_sweep; sweep < job.first_sweep + job.sweeps; ++sweep) {
    for (std::uint32_t t = 0; t < threads; ++t) {
      philox(job, sweep, t, static_cast<std::uint32_t>(first), words[t]);
    }
    for (std::size_t odd = 0; odd < 2; ++odd) {
      for (std::size_t t = 0; t < threads; ++t) {
        const std::size_t site = (2 * t) + odd;
        const Lanes<float>& left = path[site == 0 ? job.sites - 1 : site - 1];
        const Lanes<float>& right = path[site + 1 == job.sites ? 0 : site + 1];
#pragma omp simd
        for (std::size_t lane = 0; lane < kLanes; ++lane) {
          const float x = path[site][lane];
          const float moved = x + (job.reach * ((2 * fraction(words[t][2 * odd][lane])) - 1));
          const bool accept = fraction(words[t][(2 * odd) + 1][lane]) <
                              odds(change(job, left[lane] + right[lane], x, moved));
          path[site][lane] = accept ? moved : x;
          counts[t][lane] += accept ? 1 : 0;
        }
      }
    }
  }

  for (std::size_t lane = 0; lane < lanes; ++lane) {
    for (std::size_t site = 0; site < job.sites; ++site) {
      job.paths[((first + lane) * job.sites) + site] = path[site][lane];
    }
    for (std::size_t t = 0; t < threads; ++t) {
      job.accepted[((first + lane) * threads) + t] += counts[t][lane];
    }
  }
}

void openmp(const HostData& data) {
  const Job job(data);
#pragma omp parallel for schedule(static)
  for (std::size_t first = 0; first < job.chains; first += kLanes) sweep_lanes(job, first);
}

const BaselineRegistration kRegistration{{"path-integral", "serial", serial},
                                         {"path-integral", "OpenMP", openmp}};

}  // namespace lockstep::bench::path_integral
