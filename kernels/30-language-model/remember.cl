// Stores the newest token's key and value in the cache, at `position`. There is a work-item for
// each of the `width` elements, and perhaps some to spare.
//
//   qkv      the query, then the key, then the value: `width` floats each
//   keys     `width` rows of `capacity`: a column for each position
//   values   `capacity` rows of `width`: a row for each position
__kernel void remember(__global const float* qkv, __global float* keys, __global float* values,
                       uint width, uint capacity, uint position) {
  const uint i = get_global_id(0);

  // TODO: store element i of the key and of the value.
}
