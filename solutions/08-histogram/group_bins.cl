// Counts how often each value occurs. Each work-group counts CHUNK values in bins of its own, and
// then adds those to `bins`, which the host has zeroed.
// The host defines GROUP_SIZE, BINS and CHUNK. BINS is larger than GROUP_SIZE.
__kernel void group_bins(__global const uint* values, __global uint* bins, uint n) {
  __local uint counts[BINS];
  const uint t = get_local_id(0);
  const uint first = get_group_id(0) * CHUNK;

  // Local memory starts with whatever was left in it.
  for (uint bin = t; bin < BINS; bin += GROUP_SIZE) counts[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  // In each round, neighbouring work-items read neighbouring values.
  for (uint i = first + t; i < first + CHUNK; i += GROUP_SIZE) {
    if (i < n) atomic_add(&counts[values[i]], 1u);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // Other work-groups are adding to the same bins.
  for (uint bin = t; bin < BINS; bin += GROUP_SIZE) atomic_add(&bins[bin], counts[bin]);
}
