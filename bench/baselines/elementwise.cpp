// The operations that treat each element, row or particle by itself.

#include <cmath>

#include "baselines/baseline.hpp"

// The C library has vector versions of expf, but declares them only under -ffast-math.
#if defined(__x86_64__) && !defined(__clang__)
extern "C" [[gnu::simd("notinbranch")]] float expf(float) noexcept;
#endif

namespace lockstep::bench::elementwise {

LOCKSTEP_NATIVE_VECTORS void decay(const HostData& data, std::size_t first, std::size_t count) {
  const float* x = data.array<float>("x").data();
  float* y = data.array<float>("y").data();
#pragma omp simd
  for (std::size_t i = first; i < first + count; ++i) y[i] = expf(-x[i]);
}

LOCKSTEP_NATIVE_VECTORS void scale_rows(const HostData& data, std::size_t first,
                                        std::size_t count) {
  const std::span<float> matrix = data.array<float>("matrix");
  const std::span<float> factors = data.array<float>("factors");
  const std::size_t columns = data.problem().size.y;
  for (std::size_t row = first; row < first + count; ++row) {
    float* values = &matrix[row * (matrix.size() / factors.size())];
    const float factor = factors[row];
#pragma omp simd
    for (std::size_t column = 0; column < columns; ++column) values[column] *= factor;
  }
}

/// Particle i's velocity and mass are fields 3 to 6, at i * stride + field * pitch.
[[gnu::always_inline]] inline void energies(const float* fields, std::size_t stride,
                                            std::size_t pitch, float* energy, std::size_t first,
                                            std::size_t count) {
#pragma omp simd
  for (std::size_t i = first; i < first + count; ++i) {
    const auto field = [&](std::size_t which) { return fields[(i * stride) + (which * pitch)]; };
    energy[i] =
        0.5F * field(6) * ((field(3) * field(3)) + (field(4) * field(4)) + (field(5) * field(5)));
  }
}

LOCKSTEP_NATIVE_VECTORS void energy_of_structs(const HostData& data, std::size_t first,
                                               std::size_t count) {
  energies(data.array<float>("particles").data(), 8, 1, data.array<float>("energy").data(), first,
           count);
}

LOCKSTEP_NATIVE_VECTORS void energy_of_arrays(const HostData& data, std::size_t first,
                                              std::size_t count) {
  const std::span<float> fields = data.array<float>("fields");
  energies(fields.data(), 1, fields.size() / 7, data.array<float>("energy").data(), first, count);
}

[[maybe_unused]] const std::array kRegistrations{
    on_one_core_and_all<decay>("decay"), on_one_core_and_all<decay>("decay_fast"),
    on_one_core_and_all<scale_rows>("scale_rows"),
    on_one_core_and_all<energy_of_structs>("energy-aos"),
    on_one_core_and_all<energy_of_arrays>("energy-soa")};

}  // namespace lockstep::bench::elementwise
