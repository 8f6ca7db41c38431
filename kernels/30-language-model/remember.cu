// Stores the newest token's key and value in the cache, at `position`. There is a thread for each
// of the `width` elements, and perhaps some to spare.
//
//   qkv      the query, then the key, then the value: `width` floats each
//   keys     `width` rows of `capacity`: a column for each position
//   values   `capacity` rows of `width`: a row for each position
__global__ void remember(const float* qkv, float* keys, float* values, unsigned width,
                         unsigned capacity, unsigned position) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;

  // TODO: store element i of the key and of the value.
}
