#include <cblas.h>

#include <array>
#include <numeric>

#include "baselines/baseline.hpp"
#include "compute/shape.hpp"

namespace lockstep::bench::vectors {

// Enough independent sums to fill the vector units.
constexpr std::size_t kSums = 64;

LOCKSTEP_NATIVE_VECTORS void saxpy_part(float a, const float* x, float* y, std::size_t n) {
#pragma omp simd
  for (std::size_t i = 0; i < n; ++i) y[i] += a * x[i];
}

LOCKSTEP_NATIVE_VECTORS float sum_part(const float* x, std::size_t n) {
  std::array<float, kSums> sums{};
  std::size_t i = 0;
  for (; i + kSums <= n; i += kSums) {
#pragma omp simd
    for (std::size_t k = 0; k < kSums; ++k) sums[k] += x[i + k];
  }
  return std::accumulate(sums.begin(), sums.end(), std::accumulate(x + i, x + n, 0.0F));
}

LOCKSTEP_NATIVE_VECTORS float dot_part(const float* x, const float* y, std::size_t n) {
  std::array<float, kSums> sums{};
  std::size_t i = 0;
  for (; i + kSums <= n; i += kSums) {
#pragma omp simd
    for (std::size_t k = 0; k < kSums; ++k) sums[k] += x[i + k] * y[i + k];
  }
  return std::accumulate(sums.begin(), sums.end(), std::inner_product(x + i, x + n, y + i, 0.0F));
}

float a_of(const HostData& data) { return static_cast<float>(data.problem().numbers.at("a")); }
float* x_of(const HostData& data) { return data.array<float>("x").data(); }
float* y_of(const HostData& data) { return data.array<float>("y").data(); }
float& total_of(const HostData& data) { return data.array<float>("total")[0]; }
std::size_t n_of(const HostData& data) { return data.problem().size.x; }

void saxpy_serial(const HostData& data) {
  saxpy_part(a_of(data), x_of(data), y_of(data), n_of(data));
}

void saxpy_openmp(const HostData& data) {
  in_parallel(n_of(data), [&](std::size_t first, std::size_t count) {
    saxpy_part(a_of(data), x_of(data) + first, y_of(data) + first, count);
    return 0.0F;
  });
}

void saxpy_openblas(const HostData& data) {
  cblas_saxpy(narrow<blasint>(n_of(data)), a_of(data), x_of(data), 1, y_of(data), 1);
}

void sum_serial(const HostData& data) {
  total_of(data) = std::accumulate(x_of(data), x_of(data) + n_of(data), 0.0F);
}

void sum_openmp(const HostData& data) {
  total_of(data) = in_parallel(n_of(data), [&](std::size_t first, std::size_t count) {
    return sum_part(x_of(data) + first, count);
  });
}

void dot_serial(const HostData& data) {
  total_of(data) = std::inner_product(x_of(data), x_of(data) + n_of(data), y_of(data), 0.0F);
}

void dot_openmp(const HostData& data) {
  total_of(data) = in_parallel(n_of(data), [&](std::size_t first, std::size_t count) {
    return dot_part(x_of(data) + first, y_of(data) + first, count);
  });
}

void dot_openblas(const HostData& data) {
  total_of(data) = cblas_sdot(narrow<blasint>(n_of(data)), x_of(data), 1, y_of(data), 1);
}

void copy_serial(const HostData& data) {
  const auto source = data.array<float>("source");
  std::copy(source.begin(), source.end(), data.array<float>("target").begin());
}

void copy_openmp(const HostData& data) {
  in_parallel(n_of(data), [&](std::size_t first, std::size_t count) {
    std::copy_n(data.array<float>("source").data() + first, count,
                data.array<float>("target").data() + first);
    return 0.0F;
  });
}

const BaselineRegistration kRegistration{
    {"copy", "serial", copy_serial},      {"copy", "OpenMP", copy_openmp},
    {"saxpy", "serial", saxpy_serial},    {"saxpy", "OpenMP", saxpy_openmp},
    {"saxpy", kOpenBlas, saxpy_openblas}, {"sum", "serial", sum_serial},
    {"sum", "OpenMP", sum_openmp},        {"dot", "serial", dot_serial},
    {"dot", "OpenMP", dot_openmp},        {"dot", kOpenBlas, dot_openblas},
};

}  // namespace lockstep::bench::vectors
