// Stores every query's score for every key of its head. q and k are heads x tokens x HEAD_SIZE, and
// `scores` is heads x tokens x tokens. The host defines HEAD_SIZE.
#include <math.h>

__global__ void score(const float* q, const float* k, float* scores, unsigned tokens, float scale) {
  const unsigned key = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned query = blockIdx.y * blockDim.y + threadIdx.y;
  // The rows of q, k and `scores` that belong to earlier heads.
  const unsigned before = blockIdx.z * tokens;

  // TODO: store `scale` times the dot product of this query and this key, or -INFINITY if the key
  // comes after the query.
}
