// The first of three launches in a sort shaped for a processor, which finish_cpu.cl describes. Each
// work-group is one work-item. It counts the top 8 bits of its share of the keys, in bins of its
// own, and stores them as its row of `counts`.
#define BUCKETS 256

__kernel void count_cpu(__global const uint* restrict keys, __global uint* restrict counts,
                        uint n) {
  const size_t part = get_global_id(0);
  const size_t first = (ulong)n * part / get_global_size(0);
  const size_t end = (ulong)n * (part + 1) / get_global_size(0);

  uint bins[BUCKETS] = {0};
#pragma unroll 4
  for (size_t i = first; i < end; ++i) ++bins[keys[i] >> 24];
  for (uint bucket = 0; bucket < BUCKETS; ++bucket) counts[part * BUCKETS + bucket] = bins[bucket];
}
