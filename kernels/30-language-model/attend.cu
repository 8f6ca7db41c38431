// The newest token's attention to the positions from 0 to `position`, which is its own. Each block
// does one head, which owns `head_size` neighbouring elements of every vector.
//
//   qkv      starts with the query, of `width` floats
//   keys     `width` rows of `capacity`: a column for each position
//   values   `capacity` rows of `width`: a row for each position
//   mixed    the result, of `width` floats
//
// The host defines GROUP_SIZE, and `head_size` is no more than that.
__global__ void attend(const float* qkv, const float* keys, const float* values, float* mixed,
                       unsigned width, unsigned head_size, unsigned capacity, unsigned position) {
  __shared__ float scores[GROUP_SIZE];
  const unsigned t = threadIdx.x;
  const unsigned head = blockIdx.x;

  // TODO: go through the positions in tiles of GROUP_SIZE. The last tile may be short. First thread
  // t puts the score of the tile's position t in scores[t]. Then it adds the tile to a running
  // softmax, for element t of the head.

  // TODO: store the head's `head_size` elements of `mixed`.
}
