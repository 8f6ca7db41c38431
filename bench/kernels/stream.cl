// The simplest kernel that moves bytes: MIX 0 reads x, 1 copies it to y, and 2 updates y in place.
// A group takes CHUNK vectors, and each of its work-items keeps four loads under way.
#if defined(__has_builtin) && ON_CPU
#if __has_builtin(__builtin_nontemporal_store)
// An ordinary store would first read the line that it is about to replace.
#define STREAM(value, place) __builtin_nontemporal_store(value, &place)
#endif
#endif
#ifndef STREAM
#define STREAM(value, place) place = value
#endif

__kernel void stream(__global const VECTOR* restrict x, __global VECTOR* restrict y) {
  const size_t first = get_group_id(0) * CHUNK;
  VECTOR seen = 0;
  for (size_t v = first + get_local_id(0); v < first + CHUNK / 4; v += GROUP_SIZE) {
#pragma unroll
    for (size_t quarter = 0; quarter < 4; ++quarter) {
      const size_t i = v + quarter * (CHUNK / 4);
      if (MIX == 0) seen |= x[i];
      if (MIX == 1) STREAM(x[i], y[i]);
      if (MIX == 2) y[i] ^= x[i];
    }
  }
  // The host fills x with another value, but the compiler cannot know that.
  if (MIX == 0 && any(seen == (VECTOR)0x12345678u)) y[first] = seen;
}
