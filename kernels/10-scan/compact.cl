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
    // TODO: if there is a value i and it is to be kept, store it in its place.
    // TODO: if i is the last element, store the count.
  }
}
