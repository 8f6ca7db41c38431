#include "baselines/baseline.hpp"
#include "compute/shape.hpp"

namespace lockstep::bench::solver {

struct System {
  const std::uint32_t* row_offsets;
  const std::uint32_t* columns;
  const float* values;
  const float* b;
  float* x;
  float* r;
  float* p;
  float* q;
};

// Each of these works on the rows from `first` up to `end`, and returns its part of a dot product.

LOCKSTEP_NATIVE_VECTORS float start(System s, std::size_t first, std::size_t end) {
  float rr = 0;
#pragma omp simd reduction(+ : rr)
  for (std::size_t i = first; i < end; ++i) {
    s.x[i] = 0;
    s.r[i] = s.p[i] = s.b[i];
    rr += s.b[i] * s.b[i];
  }
  return rr;
}

/// Rows are short, so vector gathers would cost more than they save. Four entries a round do help.
LOCKSTEP_NATIVE_VECTORS float multiply(System s, std::size_t first, std::size_t end) {
  float pq = 0;
  std::size_t k = s.row_offsets[first];
  for (std::size_t row = first; row < end; ++row) {
    const std::size_t stop = s.row_offsets[row + 1];
    float total = 0;
    for (; k + 4 <= stop; k += 4) {
      total += (s.values[k] * s.p[s.columns[k]]) + (s.values[k + 1] * s.p[s.columns[k + 1]]) +
               (s.values[k + 2] * s.p[s.columns[k + 2]]) +
               (s.values[k + 3] * s.p[s.columns[k + 3]]);
    }
    for (; k < stop; ++k) total += s.values[k] * s.p[s.columns[k]];
    s.q[row] = total;
    pq += s.p[row] * total;
  }
  return pq;
}

LOCKSTEP_NATIVE_VECTORS float advance(System s, float alpha, std::size_t first, std::size_t end) {
  float rr = 0;
#pragma omp simd reduction(+ : rr)
  for (std::size_t i = first; i < end; ++i) {
    s.x[i] += alpha * s.p[i];
    s.r[i] -= alpha * s.q[i];
    rr += s.r[i] * s.r[i];
  }
  return rr;
}

LOCKSTEP_NATIVE_VECTORS void turn(System s, float beta, std::size_t first, std::size_t end) {
#pragma omp simd
  for (std::size_t i = first; i < end; ++i) s.p[i] = s.r[i] + (beta * s.p[i]);
}

/// Adds up part(first, end) over short bands of rows, which also keeps a float's sum accurate.
template <class Part>
float over_bands(std::size_t n, bool threaded, Part part) {
  constexpr std::size_t kBand = 4096;
  float total = 0;
#pragma omp parallel for schedule(static) reduction(+ : total) if (threaded)
  for (std::size_t first = 0; first < n; first += kBand)
    total += part(first, std::min(first + kBand, n));
  return total;
}

void solve(const HostData& data, bool threaded) {
  const std::size_t n = data.array<float>("x").size();
  // Kept from run to run, as a device's working memory is. The gap keeps the three vectors from
  // competing for the same sets of the cache.
  static Mapping work;
  const std::size_t pitch = round_up(n, 16) + 272;
  if (work.size() != 3 * pitch * sizeof(float)) work = Mapping(3 * pitch * sizeof(float));
  const System s{data.array<std::uint32_t>("row_offsets").data(),
                 data.array<std::uint32_t>("columns").data(),
                 data.array<float>("values").data(),
                 data.array<float>("b").data(),
                 data.array<float>("x").data(),
                 work.as<float>(),
                 work.as<float>() + pitch,
                 work.as<float>() + (2 * pitch)};

  float rr = over_bands(n, threaded, [&](auto first, auto end) { return start(s, first, end); });
  const auto iterations = static_cast<int>(data.problem().numbers.at("iterations"));
  for (int iteration = 0; iteration < iterations; ++iteration) {
    const float pq =
        over_bands(n, threaded, [&](auto first, auto end) { return multiply(s, first, end); });
    const float alpha = pq > 0 ? rr / pq : 0;
    const float new_rr = over_bands(
        n, threaded, [&](auto first, auto end) { return advance(s, alpha, first, end); });
    const float beta = rr > 0 ? new_rr / rr : 0;
    over_bands(n, threaded, [&](auto first, auto end) {
      turn(s, beta, first, end);
      return 0.0F;
    });
    rr = new_rr;
  }
}

const BaselineRegistration kRegistration{
    {"cg", "serial", [](const HostData& data) { solve(data, false); }},
    {"cg", "OpenMP", [](const HostData& data) { solve(data, true); }},
};

}  // namespace lockstep::bench::solver
