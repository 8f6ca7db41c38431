// Packs the values whose flag in `keep` is 1 into the front of `kept`, in order, and stores how
// many there are in count[0]. `places` is the exclusive scan of `keep`.
// The host defines GROUP_SIZE and ITEMS.
__kernel void compact(__global const uint* values, __global const uint* keep,
                      __global const uint* places, __global uint* kept, __global uint* count,
                      uint n) {
  const uint t = get_local_id(0);
  const uint tile = get_group_id(0);
  for (uint k = 0; k < ITEMS; ++k) {
    const uint i = (tile * ITEMS + k) * GROUP_SIZE + t;
    if (i < n && keep[i] == 1) kept[places[i]] = values[i];
    // The scan is exclusive, so its last element leaves out the last flag.
    if (i == n - 1) count[0] = places[i] + keep[i];
  }
}
