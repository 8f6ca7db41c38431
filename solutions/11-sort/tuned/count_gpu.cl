// The first of the three launches in a pass of the sort that scatter_gpu.cl describes. For each
// digit, a work-group finds how many of its tile's keys have it, and where they would start if the
// tile were sorted alone. Both fit in one word of `spans`: start << 16 | count.
//
// `spans` has a row for each tile, where the lesson has one for each digit, so that it coalesces.
#ifndef GROUP_SIZE
#define GROUP_SIZE 256  // A multiple of 32.
#endif
#ifndef ITEMS
#define ITEMS 16  // Keys for each work-item: a multiple of 4.
#endif

#define RADIX 256
#define TILE (GROUP_SIZE * ITEMS)
#define ROWS (ITEMS / 4)
// A band is this many neighbouring digits.
#define BAND 16

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void count_gpu(
    __global const uint* restrict keys, __global uint* restrict spans, uint n, uint shift) {
  __local uint counts[RADIX];
  __local uint band_counts[RADIX / BAND];
  const uint t = get_local_id(0);
  const uint tile = get_group_id(0);
  const uint left = n - tile * TILE;

  for (uint digit = t; digit < RADIX; digit += GROUP_SIZE) counts[digit] = 0;
  if (t < RADIX / BAND) band_counts[t] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  // Counting takes keys in any order, so a whole tile comes in 16 bytes at a time, all loads first.
  if (TILE <= left) {
    uint4 digits[ROWS];
#pragma unroll
    for (uint row = 0; row < ROWS; ++row) {
      digits[row] = ((__global const uint4*)keys)[(tile * ROWS + row) * GROUP_SIZE + t];
    }
#pragma unroll
    for (uint row = 0; row < ROWS; ++row) {
      digits[row] = (digits[row] >> shift) % RADIX;
      atomic_inc(&counts[digits[row].x]);
      atomic_inc(&counts[digits[row].y]);
      atomic_inc(&counts[digits[row].z]);
      atomic_inc(&counts[digits[row].w]);
    }
  } else {
    for (uint i = t; i < left; i += GROUP_SIZE) {
      atomic_inc(&counts[(keys[tile * TILE + i] >> shift) % RADIX]);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // A scan with one barrier: a digit starts after the earlier bands, and the rest of its own band.
  for (uint digit = t; digit < RADIX; digit += GROUP_SIZE) {
    atomic_add(&band_counts[digit / BAND], counts[digit]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint digit = t; digit < RADIX; digit += GROUP_SIZE) {
    uint start = 0;
    for (uint band = 0; band < digit / BAND; ++band) start += band_counts[band];
    for (uint lower = digit / BAND * BAND; lower < digit; ++lower) start += counts[lower];
    spans[tile * RADIX + digit] = start << 16 | counts[digit];
  }
}
