// cuRAND's generators for kernels. Every pseudorandom state is a Philox 4x32-10 stream here, so the
// numbers have the promised distributions and independence, and are not those of a GPU.
#pragma once
#pragma clang system_header
#ifdef LOCKSTEP_WHOLE_PROGRAM
#include <curand.h>
#endif

struct __lockstep_stream {
  unsigned long long seed, sequence;
  /// How many words have been drawn. `block` holds the four around that.
  unsigned long long position;
  unsigned block[4];
};
#define LOCKSTEP_STATE(name, bytes)                  \
  struct name : __lockstep_stream {                  \
    char __spare[bytes - sizeof(__lockstep_stream)]; \
  };                                                 \
  typedef name name##_t;
LOCKSTEP_STATE(curandStateXORWOW, 48)
LOCKSTEP_STATE(curandStatePhilox4_32_10, 64)
LOCKSTEP_STATE(curandStateMRG32k3a, 48)
typedef curandStateXORWOW curandState;
typedef curandStateXORWOW curandState_t;

/// `point` is the sum of the directions that the Gray code of `index` picks.
template <class Word, bool kIsScrambled>
struct __lockstep_sobol {
  typedef Word word;
  Word index, point, scramble;
  Word directions[8 * sizeof(Word)];
};
typedef __lockstep_sobol<unsigned, false> curandStateSobol32, curandStateSobol32_t;
typedef __lockstep_sobol<unsigned, true> curandStateScrambledSobol32, curandStateScrambledSobol32_t;
typedef __lockstep_sobol<unsigned long long, false> curandStateSobol64, curandStateSobol64_t;
typedef __lockstep_sobol<unsigned long long, true> curandStateScrambledSobol64,
    curandStateScrambledSobol64_t;

#ifdef __CUDA__
LOCKSTEP_BUILTIN void __lockstep_refill(__lockstep_stream* state) {
  const unsigned long long count = state->position / 4;
  unsigned a = count, b = count >> 32, c = state->sequence, d = state->sequence >> 32;
  unsigned low = state->seed, high = state->seed >> 32;
  for (int round = 0; round < 10; ++round, low += 0x9E3779B9, high += 0xBB67AE85) {
    const unsigned long long first = 0xD2511F53ull * a, second = 0xCD9E8D57ull * c;
    a = second >> 32 ^ b ^ low, b = second, c = first >> 32 ^ d ^ high, d = first;
  }
  state->block[0] = a, state->block[1] = b, state->block[2] = c, state->block[3] = d;
}
LOCKSTEP_BUILTIN void skipahead(unsigned long long words, __lockstep_stream* state) {
  state->position += words;
  __lockstep_refill(state);
}
LOCKSTEP_BUILTIN void skipahead_sequence(unsigned long long count, __lockstep_stream* state) {
  state->sequence += count;
  __lockstep_refill(state);
}
LOCKSTEP_BUILTIN void curand_init(unsigned long long seed, unsigned long long sequence,
                                  unsigned long long offset, __lockstep_stream* state) {
  state->seed = seed, state->sequence = sequence, state->position = offset;
  __lockstep_refill(state);
}
LOCKSTEP_BUILTIN unsigned curand(__lockstep_stream* state) {
  const unsigned word = state->block[state->position % 4];
  if (++state->position % 4 == 0) __lockstep_refill(state);
  return word;
}

// Above 0, and up to 1.
LOCKSTEP_BUILTIN float curand_uniform(__lockstep_stream* state) {
  return (curand(state) * 0x1p-32f) + 0x1p-33f;
}
LOCKSTEP_BUILTIN double curand_uniform_double(__lockstep_stream* state) {
  const unsigned long long high = curand(state);
  return ((high << 21 | curand(state) >> 11) + 1) * 0x1p-53;
}

#define LOCKSTEP_NORMALS(T, suffix)                                                             \
  LOCKSTEP_BUILTIN T##2 curand_normal2##suffix(__lockstep_stream* state) {                      \
    const T radius = sqrt(-2 * log(curand_uniform##suffix(state)));                             \
    const T angle = (T)6.283185307179586 * curand_uniform##suffix(state);                       \
    return {radius * sin(angle), radius * cos(angle)};                                          \
  }                                                                                             \
  LOCKSTEP_BUILTIN T curand_normal##suffix(__lockstep_stream* state) {                          \
    return curand_normal2##suffix(state).x;                                                     \
  }                                                                                             \
  LOCKSTEP_BUILTIN T curand_log_normal##suffix(__lockstep_stream* state, T mean, T deviation) { \
    return exp(mean + (deviation * curand_normal##suffix(state)));                              \
  }
LOCKSTEP_NORMALS(float, )
LOCKSTEP_NORMALS(double, _double)

LOCKSTEP_BUILTIN uint4 curand4(curandStatePhilox4_32_10* s) {
  return {curand(s), curand(s), curand(s), curand(s)};
}
LOCKSTEP_BUILTIN float4 curand_uniform4(curandStatePhilox4_32_10* s) {
  return {curand_uniform(s), curand_uniform(s), curand_uniform(s), curand_uniform(s)};
}
LOCKSTEP_BUILTIN float4 curand_normal4(curandStatePhilox4_32_10* state) {
  const float2 first = curand_normal2(state), second = curand_normal2(state);
  return {first.x, first.y, second.x, second.y};
}

#define LOCKSTEP_SOBOL                     \
  template <class Word, bool kIsScrambled> \
  LOCKSTEP_BUILTIN
#define LOCKSTEP_SOBOL_STATE __lockstep_sobol<Word, kIsScrambled>
LOCKSTEP_SOBOL void skipahead(typename LOCKSTEP_SOBOL_STATE::word count,
                              LOCKSTEP_SOBOL_STATE* state) {
  state->index += count;
  state->point = state->scramble;
  for (Word code = state->index ^ state->index >> 1; code != 0; code &= code - 1)
    state->point ^= state->directions[__builtin_ctzll(code)];
}
LOCKSTEP_SOBOL void curand_init(const Word* directions,
                                typename LOCKSTEP_SOBOL_STATE::word scramble,
                                typename LOCKSTEP_SOBOL_STATE::word offset,
                                LOCKSTEP_SOBOL_STATE* state) {
  for (unsigned bit = 0; bit < 8 * sizeof(Word); ++bit) state->directions[bit] = directions[bit];
  state->index = 0, state->scramble = scramble;
  skipahead(offset, state);
}
LOCKSTEP_SOBOL void curand_init(const Word* directions, typename LOCKSTEP_SOBOL_STATE::word offset,
                                LOCKSTEP_SOBOL_STATE* state) {
  curand_init(directions, 0, offset, state);
}
LOCKSTEP_SOBOL Word curand(LOCKSTEP_SOBOL_STATE* state) {
  const Word point = state->point;
  state->point ^=
      state->directions[__builtin_ctzll(++state->index | Word(1) << (8 * sizeof(Word) - 1))];
  return point;
}
// The middle of the point's cell, and so neither 0 nor 1.
LOCKSTEP_SOBOL double curand_uniform_double(LOCKSTEP_SOBOL_STATE* state) {
  const unsigned long long point = curand(state);
  return sizeof(Word) == 4 ? (point + 0.5) * 0x1p-32 : ((point >> 12) + 0.5) * 0x1p-52;
}
LOCKSTEP_SOBOL float curand_uniform(LOCKSTEP_SOBOL_STATE* state) {
  return curand_uniform_double(state);
}
#define LOCKSTEP_SOBOL_NORMALS(T, suffix)                                                        \
  LOCKSTEP_SOBOL T curand_normal##suffix(LOCKSTEP_SOBOL_STATE* state) {                          \
    return __lockstep_normal_quantile(curand_uniform_double(state));                             \
  }                                                                                              \
  LOCKSTEP_SOBOL T curand_log_normal##suffix(LOCKSTEP_SOBOL_STATE* state, T mean, T deviation) { \
    return exp(mean + (deviation * curand_normal##suffix(state)));                               \
  }
LOCKSTEP_SOBOL_NORMALS(float, )
LOCKSTEP_SOBOL_NORMALS(double, _double)

template <class State>
LOCKSTEP_BUILTIN unsigned curand_poisson(State* state, double mean) {
  return __lockstep_poisson_quantile(curand_uniform_double(state), mean);
}
#endif
