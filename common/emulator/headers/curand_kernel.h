// cuRAND's generators for kernels. Every kind of state is a Philox 4x32-10 stream here, so the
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
#endif
