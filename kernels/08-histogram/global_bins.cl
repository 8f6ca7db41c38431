// Counts how often each value occurs, one value for each work-item. The host has zeroed `bins`.
__kernel void global_bins(__global const uint* values, __global uint* bins, uint n) {
  const uint i = get_global_id(0);
  // TODO: if there is a value i, add 1 to its bin. Other work-items may want that bin at once.
}
