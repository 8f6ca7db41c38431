// cuRAND's host API. Every type of generator is Philox here, so its numbers are not a GPU's.

#include <Random123/philox.h>
#include <curand.h>

#include <cmath>
#include <numbers>

#include "cudart/runtime/library_call.hpp"

namespace lockstep::cudart::random_numbers {
namespace {

struct Generator {
  bool is_for_host = false;
  cudaStream_t stream = nullptr;
  std::uint64_t seed = 0;
  /// How many numbers it has given.
  std::uint64_t position = 0;
};

constexpr Statuses<curandStatus_t> kStatuses{CURAND_STATUS_SUCCESS, CURAND_STATUS_NOT_INITIALIZED,
                                             CURAND_STATUS_LENGTH_NOT_MULTIPLE,
                                             CURAND_STATUS_PREEXISTING_FAILURE};
Handles<curandGenerator_t, Generator> generators("curandCreateGenerator");

using Words = r123::Philox4x32::ctr_type;

/// Above 0, and up to 1.
double uniform(const Words& words, std::size_t first) {
  return static_cast<double>(((std::uint64_t{words[first]} << 21) | (words[first + 1] >> 11)) + 1) *
         0x1p-53;
}

double normal(const Words& words) {
  return std::sqrt(-2 * std::log(uniform(words, 0))) *
         std::sin(2 * std::numbers::pi * uniform(words, 2));
}

curandStatus_t change(const char* name, curandGenerator_t handle,
                      const std::function<void(Generator&)>& how) {
  return kStatuses.call(name, [&](Runtime& runtime) { how(generators.of(runtime, handle)); });
}

curandStatus_t create(const char* name, curandGenerator_t* handle, bool is_for_host) {
  return kStatuses.call(name, [&](Runtime& runtime) {
    runtime.result(handle) = runtime.new_handle<curandGenerator_t>();
    generators.add(*handle, {is_for_host});
  });
}

/// `draw` makes one number from one block of Philox's.
template <class T, class Draw>
curandStatus_t generate(const char* name, curandGenerator_t handle, T* to, std::size_t count,
                        bool in_pairs, Draw draw) {
  return kStatuses.call(name, [&](Runtime& runtime) {
    Generator& generator = generators.of(runtime, handle);
    if (in_pairs && count % 2 != 0) {
      runtime.refuse_argument(
          cudaErrorInvalidValue, "an odd count",
          "Normal numbers are made in pairs. Allocate one more, and ask for that too.");
    }
    const auto fill = [=, seed = generator.seed, first = generator.position] {
      const auto low = [](std::uint64_t x) { return static_cast<std::uint32_t>(x); };
      for (std::size_t i = 0; i < count; ++i) {
        to[i] = static_cast<T>(draw(r123::Philox4x32()(
            {{low(first + i), low((first + i) >> 32), 0, 0}}, {{low(seed), low(seed >> 32)}})));
      }
    };
    generator.position += count;
    if (generator.is_for_host) {
      fill();
    } else {
      issue_library_call(runtime, generator.stream,
                         {{"outputPtr", to, Operand::kOut, count * sizeof(T)}}, fill);
    }
  });
}

}  // namespace
}  // namespace lockstep::cudart::random_numbers

namespace drawn = lockstep::cudart::random_numbers;

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t /*type*/) {
  return drawn::create(__func__, generator, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t /*type*/) {
  return drawn::create(__func__, generator, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  return drawn::kStatuses.call(__func__,
                               [&](auto& runtime) { drawn::generators.erase(runtime, generator); });
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  return drawn::change(__func__, generator, [&](auto& state) { state.stream = stream; });
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed) {
  return drawn::change(__func__, generator, [&](auto& state) { state.seed = seed; });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  return drawn::change(__func__, generator, [&](auto& state) { state.position = offset; });
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* to, size_t count) {
  return drawn::generate(__func__, generator, to, count, false,
                         [](const auto& words) { return words[0]; });
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float* to, size_t count) {
  return drawn::generate(__func__, generator, to, count, false,
                         [](const auto& words) { return drawn::uniform(words, 0); });
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double* to, size_t count) {
  return drawn::generate(__func__, generator, to, count, false,
                         [](const auto& words) { return drawn::uniform(words, 0); });
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float* to, size_t count,
                                    float mean, float deviation) {
  return drawn::generate(__func__, generator, to, count, true, [=](const auto& words) {
    return mean + (deviation * drawn::normal(words));
  });
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double* to, size_t count,
                                          double mean, double deviation) {
  return drawn::generate(__func__, generator, to, count, true, [=](const auto& words) {
    return mean + (deviation * drawn::normal(words));
  });
}
