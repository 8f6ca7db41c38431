// Counts how often each value occurs. Each work-group counts CHUNK values in bins of its own, and
// then adds those to `bins`, which the host has zeroed.
// The host defines GROUP_SIZE, BINS and CHUNK. BINS is larger than GROUP_SIZE.
__kernel void group_bins(__global const uint* values, __global uint* bins, uint n) {
  __local uint counts[BINS];
  const uint t = get_local_id(0);
  const uint first = get_group_id(0) * CHUNK;

  // TODO: set all of `counts` to zero, sharing the work among the work-items.

  // In each round, neighbouring work-items read neighbouring values.
  for (uint i = first + t; i < first + CHUNK; i += GROUP_SIZE) {
    // TODO: if there is a value i, count it in `counts`.
  }

  // TODO: add each of `counts` to the same element of `bins`.
  // TODO: put a barrier wherever one stage needs the one before it to have finished.
}
