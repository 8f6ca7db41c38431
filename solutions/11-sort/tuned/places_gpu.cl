// The second launch of a pass. It turns each of count_gpu.cl's spans into the place in the sorted
// array where that tile's keys with that digit begin.
//
// Ahead of them come all the keys with a smaller digit, and those with the same digit in earlier
// tiles. A span's start is the number of smaller digits in its own tile. So both are sums down one
// column of `spans`, and no work-group needs anything from another.
//
// The host launches 256 / COLUMNS work-groups.
#ifndef GROUP_SIZE
#define GROUP_SIZE 256  // A multiple of COLUMNS.
#endif

#define RADIX 256
// Eight words are one sector of memory, the least that is worth fetching.
#define COLUMNS 8
// Each column is cut into this many slices, with a work-item for each.
#define SLICES (GROUP_SIZE / COLUMNS)

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void places_gpu(
    __global const uint* restrict spans, __global uint* restrict places, uint tiles) {
  __local uint slice_starts[SLICES][COLUMNS];
  __local uint slice_counts[SLICES][COLUMNS];
  const uint column = get_local_id(0) % COLUMNS;
  const uint slice = get_local_id(0) / COLUMNS;
  const uint digit = get_group_id(0) * COLUMNS + column;
  const uint first = tiles * slice / SLICES;
  const uint end = tiles * (slice + 1) / SLICES;

  uint starts = 0;
  uint counts = 0;
#pragma unroll 8
  for (uint tile = first; tile < end; ++tile) {
    const uint span = spans[tile * RADIX + digit];
    starts += span >> 16;
    counts += span & 0xffff;
  }
  slice_starts[slice][column] = starts;
  slice_counts[slice][column] = counts;
  barrier(CLK_LOCAL_MEM_FENCE);

  uint place = 0;
  for (uint s = 0; s < SLICES; ++s) place += slice_starts[s][column];
  for (uint s = 0; s < slice; ++s) place += slice_counts[s][column];

#pragma unroll 8
  for (uint tile = first; tile < end; ++tile) {
    places[tile * RADIX + digit] = place;
    place += spans[tile * RADIX + digit] & 0xffff;
  }
}
