#pragma once

// How Lockstep launches your kernels, and the struct that it uploads.

#include <cstddef>

#include "course/lesson.hpp"

namespace lockstep::structs {

inline constexpr std::uint32_t kGroupSize = 64;
/// Particles for each thread of `energy_soa`.
inline constexpr std::uint32_t kItems = 4;

/// The host's struct. An upload copies its bytes, and tells the kernel nothing about its fields.
struct alignas(16) Particle {
  float position[3];
  float velocity[3];
  float mass;
};
static_assert(offsetof(Particle, velocity) == 12 && offsetof(Particle, mass) == 24);
static_assert(sizeof(Particle) == 32);

/// Step 1: one thread for each of `n` particles, which writes one float of `energy`. The buffer of
/// particles may have spare ones at its end.
inline void energy_aos(Plan& plan, Array<Particle> particles, Array<float> energy) {
  const std::size_t n = energy.size;
  plan.kernel("energy_aos", {{"GROUP_SIZE", std::to_string(kGroupSize)}})
      .launch(cover(n, kGroupSize), particles, energy, u32(n));
}

/// Step 2: one thread for every kItems particles. `fields` has seven rows of `pitch` floats.
inline void energy_soa(Plan& plan, Array<float> fields, Array<float> energy, std::size_t pitch) {
  const std::size_t n = energy.size;
  plan.kernel("energy_soa",
              {{"GROUP_SIZE", std::to_string(kGroupSize)}, {"ITEMS", std::to_string(kItems)}})
      .launch(cover(ceil_div(n, kItems), kGroupSize), fields, energy, u32(n), u32(pitch));
}

/// Step 3: one thread for each row. `offsets` has one more element than there are rows, so that the
/// last row has an end too.
inline void row_sums(Plan& plan, Array<float> values, Array<std::uint32_t> offsets,
                     Array<float> sums) {
  const std::size_t rows = sums.size;
  plan.kernel("row_sums", {{"GROUP_SIZE", std::to_string(kGroupSize)}})
      .launch(cover(rows, kGroupSize), values, offsets, sums, u32(rows));
}

}  // namespace lockstep::structs
