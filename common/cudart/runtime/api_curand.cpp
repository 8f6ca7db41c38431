// cuRAND's host API. Every pseudorandom generator is Philox here, so its numbers are not a GPU's.

#include <Random123/philox.h>
#include <curand.h>
#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "cudart/runtime/library_call.hpp"
#include "cudart/runtime/sobol.hpp"

#define LOCKSTEP_QUANTILE static inline
#include "emulator/headers/lockstep_quantiles.h"

namespace lockstep::cudart::random_numbers {
namespace {

/// The bits that one number is made from.
struct Draw {
  std::uint64_t bits = 0;
  /// A pseudorandom generator has as many again.
  std::optional<std::uint64_t> more;

  /// Above 0, and below 1.
  static double fraction(std::uint64_t word) {
    return (static_cast<double>(word >> 12) + 0.5) * 0x1p-52;
  }
  [[nodiscard]] double uniform() const { return fraction(bits); }
  /// Box and Muller's way is quicker, but would spoil the even spread of a Sobol sequence.
  [[nodiscard]] double normal() const {
    if (!more) return __lockstep_normal_quantile(uniform());
    return std::sqrt(-2 * std::log(uniform())) * std::sin(2 * std::numbers::pi * fraction(*more));
  }
};

struct Generator {
  curandRngType_t type = CURAND_RNG_PSEUDO_DEFAULT;
  bool is_for_host = false;
  cudaStream_t stream = nullptr;
  std::uint64_t seed = 0;
  /// How many numbers it has given in each dimension.
  std::uint64_t position = 0;
  std::vector<SobolDimension> dimensions = sobol_dimensions(1);

  [[nodiscard]] bool is_quasi() const { return type >= CURAND_RNG_QUASI_DEFAULT; }
  [[nodiscard]] bool is_wide() const { return type >= CURAND_RNG_QUASI_SOBOL64; }

  [[nodiscard]] Draw draw(const SobolDimension& dimension, std::uint64_t index) const {
    if (is_quasi()) {
      const bool is_scrambled =
          type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 || type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL64;
      const std::uint64_t point = dimension.point(index) ^ (is_scrambled ? dimension.scramble : 0);
      // The middle of a 32-bit cell, as in a kernel.
      return {is_wide() ? point : (point >> 32 << 32) | (1U << 31)};
    }
    const auto low = [](std::uint64_t x) { return static_cast<std::uint32_t>(x); };
    const auto words =
        r123::Philox4x32()({{low(index), low(index >> 32), 0, 0}}, {{low(seed), low(seed >> 32)}});
    return {(std::uint64_t{words[0]} << 32) | words[1], (std::uint64_t{words[2]} << 32) | words[3]};
  }
};

constexpr Statuses<curandStatus_t> kStatuses{CURAND_STATUS_SUCCESS, CURAND_STATUS_NOT_INITIALIZED,
                                             CURAND_STATUS_LENGTH_NOT_MULTIPLE,
                                             CURAND_STATUS_PREEXISTING_FAILURE};
Handles<curandGenerator_t, Generator> generators("curandCreateGenerator");

curandStatus_t change(const char* name, curandGenerator_t handle,
                      const std::function<void(Runtime&, Generator&)>& how) {
  return kStatuses.call(name,
                        [&](Runtime& runtime) { how(runtime, generators.of(runtime, handle)); });
}

void require_type(Runtime& runtime, bool fits, const char* cure) {
  if (!fits) runtime.refuse_argument(cudaErrorInvalidValue, "the wrong type of generator", cure);
}

/// `shape` makes one number of one Draw. All the numbers of one dimension lie together.
template <class T, class Shape>
void fill(Runtime& runtime, Generator& generator, T* to, std::size_t count, Shape shape) {
  if (count % generator.dimensions.size() != 0) {
    runtime.refuse_argument(
        cudaErrorInvalidValue,
        fmt::format("a count of {} for {} dimensions", count, generator.dimensions.size()),
        "Ask for the number of points times the number of dimensions.");
  }
  const std::size_t each = count / generator.dimensions.size();
  const auto work = [=, from = generator] {
    T* next = to;
    for (const SobolDimension& dimension : from.dimensions) {
      for (std::size_t i = 0; i < each; ++i)
        *next++ = static_cast<T>(shape(from.draw(dimension, from.position + i)));
    }
  };
  generator.position += each;
  if (generator.is_for_host) {
    work();
  } else {
    issue_library_call(runtime, generator.stream,
                       {{"outputPtr", to, Operand::kOut, count * sizeof(T)}}, work);
  }
}

template <class T>
curandStatus_t generate_whole(const char* name, curandGenerator_t handle, T* to,
                              std::size_t count) {
  return change(name, handle, [&](Runtime& runtime, Generator& generator) {
    require_type(
        runtime, generator.is_wide() == (sizeof(T) == sizeof(std::uint64_t)),
        "The 64-bit Sobol generators take curandGenerateLongLong, and all others curandGenerate.");
    fill(runtime, generator, to, count,
         [](const Draw& draw) { return draw.bits >> (64 - (8 * sizeof(T))); });
  });
}

template <class T>
curandStatus_t generate_uniform(const char* name, curandGenerator_t handle, T* to,
                                std::size_t count) {
  return change(name, handle, [&](Runtime& runtime, Generator& generator) {
    fill(runtime, generator, to, count, [](const Draw& draw) { return draw.uniform(); });
  });
}

template <class T>
curandStatus_t generate_normal(const char* name, curandGenerator_t handle, T* to, std::size_t count,
                               double mean, double deviation, bool is_logarithmic) {
  return change(name, handle, [&](Runtime& runtime, Generator& generator) {
    if (!generator.is_quasi() && count % 2 != 0) {
      runtime.refuse_argument(
          cudaErrorInvalidValue, "an odd count",
          "Normal numbers are made in pairs. Allocate one more, and ask for that too.");
    }
    fill(runtime, generator, to, count, [=](const Draw& draw) {
      const double value = mean + (deviation * draw.normal());
      return is_logarithmic ? std::exp(value) : value;
    });
  });
}

/// What kernels start their own Sobol states from, cut to the width of a Word.
template <class Word>
struct Tables {
  static constexpr std::size_t kBits = 8 * sizeof(Word);
  std::vector<Word> directions;
  std::vector<Word> scrambles;

  Tables() {
    for (const SobolDimension& dimension : sobol_dimensions(kMaxDimensions)) {
      for (std::size_t bit = 0; bit < kBits; ++bit)
        directions.push_back(dimension.directions[bit] >> (64 - kBits));
      scrambles.push_back(dimension.scramble >> (64 - kBits));
    }
  }

  template <class Element>
  static curandStatus_t lend(const char* name, std::vector<Word> Tables::* table,
                             Element** result) {
    return kStatuses.call(name, [&](Runtime& runtime) {
      static Tables tables;
      runtime.result(result) = reinterpret_cast<Element*>((tables.*table).data());
    });
  }
};
using Tables32 = Tables<unsigned>;
using Tables64 = Tables<unsigned long long>;

}  // namespace
}  // namespace lockstep::cudart::random_numbers

namespace drawn = lockstep::cudart::random_numbers;

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
  return drawn::kStatuses.create(__func__, drawn::generators, generator, {.type = type});
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type) {
  return drawn::kStatuses.create(__func__, drawn::generators, generator,
                                 {.type = type, .is_for_host = true});
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  return drawn::kStatuses.destroy(__func__, drawn::generators, generator);
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  return drawn::change(__func__, generator, [&](auto&, auto& state) { state.stream = stream; });
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed) {
  return drawn::change(__func__, generator, [&](auto& runtime, auto& state) {
    drawn::require_type(runtime, !state.is_quasi(),
                        "A Sobol sequence has no seed. Set its offset.");
    state.seed = seed;
  });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  return drawn::change(__func__, generator, [&](auto&, auto& state) { state.position = offset; });
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering) {
  return drawn::change(__func__, generator, [&](auto& runtime, auto& state) {
    drawn::require_type(
        runtime, state.is_quasi() == (ordering == CURAND_ORDERING_QUASI_DEFAULT),
        "The QUASI ordering is for Sobol generators, and the PSEUDO ones for the rest.");
  });
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
                                                       unsigned dimensions) {
  return drawn::change(__func__, generator, [&](auto& runtime, auto& state) {
    drawn::require_type(runtime, state.is_quasi(), "Only a Sobol generator has dimensions.");
    if (dimensions < 1 || dimensions > drawn::kMaxDimensions)
      runtime.refuse_argument(cudaErrorInvalidValue, fmt::format("{} dimensions", dimensions),
                              "It takes 1 to 20,000.");
    state.dimensions = drawn::sobol_dimensions(dimensions);
  });
}

// Neither kind of generator has a state to prepare here.
curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
  return drawn::change(__func__, generator, [](auto&, auto&) {});
}

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t** vectors,
                                           curandDirectionVectorSet_t /*set*/) {
  return drawn::Tables32::lend(__func__, &drawn::Tables32::directions, vectors);
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t** vectors,
                                           curandDirectionVectorSet_t /*set*/) {
  return drawn::Tables64::lend(__func__, &drawn::Tables64::directions, vectors);
}

curandStatus_t curandGetScrambleConstants32(unsigned** constants) {
  return drawn::Tables32::lend(__func__, &drawn::Tables32::scrambles, constants);
}

curandStatus_t curandGetScrambleConstants64(unsigned long long** constants) {
  return drawn::Tables64::lend(__func__, &drawn::Tables64::scrambles, constants);
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* to, size_t count) {
  return drawn::generate_whole(__func__, generator, to, count);
}

curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long* to,
                                      size_t count) {
  return drawn::generate_whole(__func__, generator, to, count);
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float* to, size_t count) {
  return drawn::generate_uniform(__func__, generator, to, count);
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double* to, size_t count) {
  return drawn::generate_uniform(__func__, generator, to, count);
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float* to, size_t count,
                                    float mean, float deviation) {
  return drawn::generate_normal(__func__, generator, to, count, mean, deviation, false);
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double* to, size_t count,
                                          double mean, double deviation) {
  return drawn::generate_normal(__func__, generator, to, count, mean, deviation, false);
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float* to, size_t count,
                                       float mean, float deviation) {
  return drawn::generate_normal(__func__, generator, to, count, mean, deviation, true);
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double* to, size_t count,
                                             double mean, double deviation) {
  return drawn::generate_normal(__func__, generator, to, count, mean, deviation, true);
}

curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned* to, size_t count,
                                     double mean) {
  return drawn::change(__func__, generator, [&](auto& runtime, auto& state) {
    constexpr double kMaxMean = 400'000;
    if (!(mean > 0) || mean > kMaxMean)
      runtime.refuse_argument(cudaErrorInvalidValue, fmt::format("a mean of {}", mean),
                              "It must be above 0, and at most 400,000.");
    drawn::fill(runtime, state, to, count, [=](const drawn::Draw& draw) {
      return __lockstep_poisson_quantile(draw.uniform(), mean);
    });
  });
}
