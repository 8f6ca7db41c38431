// Each work-group counts the digits in one tile of GROUP_SIZE * ITEMS keys. A key's digit is (key
// >> shift) % RADIX. `counts` has a row for each digit and a column for each tile.
// The host defines GROUP_SIZE, ITEMS and RADIX.
__kernel void count_digits(__global const uint* keys, __global uint* counts, uint n, uint shift) {
  __local uint bins[RADIX];
  const uint t = get_local_id(0);
  const uint tile = get_group_id(0);
  const uint tiles = get_num_groups(0);

  if (t < RADIX) bins[t] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  // A count is the same in any order, so atomics do no harm here.
  for (uint k = 0; k < ITEMS; ++k) {
    const uint i = (tile * ITEMS + k) * GROUP_SIZE + t;
    if (i < n) atomic_inc(&bins[(keys[i] >> shift) % RADIX]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // Digit by digit, which is the order that the keys will have after the pass.
  if (t < RADIX) counts[t * tiles + tile] = bins[t];
}
