// Blends the rows of v, weighted by the softmax of a row of `scores`. Each thread makes one element
// of o. v and o are heads x tokens x HEAD_SIZE. The host defines HEAD_SIZE.
#include <float.h>

__global__ void blend(const float* scores, const float* v, float* o, unsigned tokens) {
  const unsigned d = threadIdx.x;
  const unsigned query = blockIdx.y * blockDim.y + threadIdx.y;
  // The rows of `scores`, v and o that belong to earlier heads.
  const unsigned before = blockIdx.z * tokens;

  // TODO: go once along this query's row of scores, and keep the largest score, the sum of the
  // weights, and the weighted sum of element d of the values.
  // TODO: store the second sum divided by the first.
}
