// The simplest kernel that moves bytes: MIX 0 reads x, 1 copies it to y, and 2 updates y in place.
// A block takes CHUNK vectors, and each of its threads keeps four loads under way.
#ifndef MIX
#define MIX 2
#define GROUP_SIZE 256
#define CHUNK 1024
#endif

__device__ uint4 mixed(uint4 a, uint4 b) {
  return make_uint4(a.x ^ b.x, a.y ^ b.y, a.z ^ b.z, a.w ^ b.w);
}

__global__ void stream(const uint4* __restrict__ x, uint4* __restrict__ y) {
  const size_t first = size_t{blockIdx.x} * CHUNK;
  unsigned seen = 0;
  for (size_t v = first + threadIdx.x; v < first + CHUNK / 4; v += GROUP_SIZE) {
#pragma unroll
    for (size_t quarter = 0; quarter < 4; ++quarter) {
      const size_t i = v + quarter * (CHUNK / 4);
      const uint4 value = x[i];
      if (MIX == 0) seen |= value.x | value.y | value.z | value.w;
      if (MIX == 1) y[i] = value;
      if (MIX == 2) y[i] = mixed(y[i], value);
    }
  }
  // The host fills x with another value, but the compiler cannot know that.
  if (MIX == 0 && seen == 0x12345678u) y[first].x = seen;
}
