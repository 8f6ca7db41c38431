// The last launch of a radix sort shaped for a processor. A scatter all over a long array misses
// the cache, so only one pass does that: count_cpu.cl and split_cpu.cl put the keys in 256 buckets
// by their top 8 bits. A bucket of a few million keys fits in one core's cache. Here it is sorted
// there by the other 24 bits, lowest first as in the lesson, in two passes of 12.
//
// Each work-group is one work-item, with some neighbouring buckets. Keys that crowd into one bucket
// are still sorted, but by one core.
#define BUCKETS 256
#define BITS 12
#define RADIX (1 << BITS)
// Up to this many keys are not worth clearing and scanning the counters for.
#define FEW 64

void insertion_sort(__global uint* keys, uint count) {
  for (uint i = 1; i < count; ++i) {
    const uint key = keys[i];
    uint place = i;
    for (; place > 0 && keys[place - 1] > key; --place) keys[place] = keys[place - 1];
    keys[place] = key;
  }
}

void scatter(__global const uint* restrict from, __global uint* restrict to, size_t count,
             uint* restrict next, uint shift) {
#pragma unroll 4
  for (size_t i = 0; i < count; ++i) {
    const uint key = from[i];
    to[next[(key >> shift) % RADIX]++] = key;
  }
}

void radix_sort(__global uint* keys, __global uint* spare, size_t count) {
  // Counts do not depend on the order, so one reading serves both passes.
  uint low[RADIX] = {0};
  uint high[RADIX] = {0};
#pragma unroll 2
  for (size_t i = 0; i < count; ++i) {
    const uint key = keys[i];
    ++low[key % RADIX];
    ++high[(key >> BITS) % RADIX];
  }

  uint2 start = 0;
  for (uint digit = 0; digit < RADIX; ++digit) {
    const uint2 counts = (uint2)(low[digit], high[digit]);
    low[digit] = start.x;
    high[digit] = start.y;
    start += counts;
  }

  scatter(keys, spare, count, low, 0);
  scatter(spare, keys, count, high, BITS);
}

__kernel void finish_cpu(__global uint* restrict sorted, __global uint* restrict spare,
                         __global const uint* restrict edges) {
  const uint first = BUCKETS * get_global_id(0) / get_global_size(0);
  const uint end = BUCKETS * (get_global_id(0) + 1) / get_global_size(0);

  for (uint bucket = first; bucket < end; ++bucket) {
    const uint count = edges[bucket + 1] - edges[bucket];
    if (count <= FEW) {
      insertion_sort(sorted + edges[bucket], count);
    } else {
      // All of a work-item's buckets use the same part of `spare`, so that it stays in the cache.
      radix_sort(sorted + edges[bucket], spare + edges[first], count);
    }
  }
}
