// The first of three launches in a sort shaped for a processor, which finish_cpu.cl describes. Each
// work-group is one work-item. It counts the top 8 bits of its share of the keys, in bins of its
// own, and stores them as its row of `counts`.
#define BUCKETS 256
#define COPIES 8

__kernel void count_cpu(__global const uint* restrict keys, __global uint* restrict counts,
                        uint n) {
  const size_t part = get_global_id(0);
  const size_t first = (ulong)n * part / get_global_size(0);
  const size_t end = (ulong)n * (part + 1) / get_global_size(0);

  // As in the tuned histogram, neighbouring keys go to different copies, so that one addition
  // seldom waits for another.
  uint bins[COPIES][BUCKETS + 16] = {{0}};
  size_t i = first;
  for (; i + COPIES <= end; i += COPIES) {
#pragma unroll
    for (uint copy = 0; copy < COPIES; ++copy) ++bins[copy][keys[i + copy] >> 24];
  }
  for (; i < end; ++i) ++bins[0][keys[i] >> 24];

  for (uint bucket = 0; bucket < BUCKETS; ++bucket) {
    uint total = 0;
    for (uint copy = 0; copy < COPIES; ++copy) total += bins[copy][bucket];
    counts[part * BUCKETS + bucket] = total;
  }
}
