// Counts how often each value occurs, one value for each work-item. The host has zeroed `bins`.
__kernel void global_bins(__global const uint* values, __global uint* bins, uint n) {
  const uint i = get_global_id(0);
  // Any number of work-items may hold the same value, so the addition must be atomic.
  if (i < n) atomic_add(&bins[values[i]], 1u);
}
