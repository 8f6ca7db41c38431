// The newest token's attention to the positions from 0 to `position`, which is its own. Each
// work-group does one head, which owns `head_size` neighbouring elements of every vector.
//
//   qkv      starts with the query, of `width` floats
//   keys     `width` rows of `capacity`: a column for each position
//   values   `capacity` rows of `width`: a row for each position
//   mixed    the result, of `width` floats
//
// The host defines GROUP_SIZE, and `head_size` is no more than that.
__kernel void attend(__global const float* qkv, __global const float* keys,
                     __global const float* values, __global float* mixed, uint width,
                     uint head_size, uint capacity, uint position) {
  __local float scores[GROUP_SIZE];
  const uint t = get_local_id(0);
  const uint head = get_group_id(0);

  // TODO: go through the positions in tiles of GROUP_SIZE. The last tile may be short. First
  // work-item t puts the score of the tile's position t in scores[t]. Then it adds the tile to a
  // running softmax, for element t of the head.

  // TODO: store the head's `head_size` elements of `mixed`.
}
