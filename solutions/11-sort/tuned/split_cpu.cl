// The second launch: the lesson's scan and scatter, for the top 8 bits. Each work-item moves the
// keys that it counted in count_cpu.cl. Afterwards bucket b of `sorted` runs from edges[b] to
// edges[b + 1].
#define BUCKETS 256

// A core sees one stream of writes coming, but not 256. So each write asks for the cache line after
// its own. OpenCL C's prefetch() is only for reading, and a driver may ignore it, but clang has
// one.
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define FETCH_NEXT_LINE(address) __builtin_prefetch((const void*)((size_t)(address) + 64), 1)
#else
#define FETCH_NEXT_LINE(address)
#endif

__kernel void split_cpu(__global const uint* restrict keys, __global const uint* restrict counts,
                        __global uint* restrict sorted, __global uint* restrict edges, uint n) {
  const size_t part = get_global_id(0);
  const size_t parts = get_global_size(0);
  const size_t first = (ulong)n * part / parts;
  const size_t end = (ulong)n * (part + 1) / parts;

  // `counts` has 256 rows at most, so every work-item scans it all. That is quicker than
  // another launch.
  uint next[BUCKETS];
  uint place = 0;
  for (uint bucket = 0; bucket < BUCKETS; ++bucket) {
    for (size_t row = 0; row < part; ++row) place += counts[row * BUCKETS + bucket];
    next[bucket] = place;
    for (size_t row = part; row < parts; ++row) place += counts[row * BUCKETS + bucket];
  }
  if (part == 0) {
    for (uint bucket = 0; bucket < BUCKETS; ++bucket) edges[bucket] = next[bucket];
    edges[BUCKETS] = n;
  }

#pragma unroll 4
  for (size_t i = first; i < end; ++i) {
    const uint key = keys[i];
    __global uint* to = sorted + next[key >> 24]++;
    *to = key;
    FETCH_NEXT_LINE(to);
  }
}
