// Stores every query's score for every key of its head. q and k are heads x tokens x HEAD_SIZE, and
// `scores` is heads x tokens x tokens. The host defines HEAD_SIZE.
#include <math.h>

__global__ void score(const float* q, const float* k, float* scores, unsigned tokens, float scale) {
  const unsigned key = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned query = blockIdx.y * blockDim.y + threadIdx.y;
  // The rows of q, k and `scores` that belong to earlier heads.
  const unsigned before = blockIdx.z * tokens;
  if (query >= tokens || key >= tokens) return;

  float result = -INFINITY;
  if (key <= query) {
    float sum = 0.0f;
    for (unsigned d = 0; d < HEAD_SIZE; ++d) {
      sum += q[(before + query) * HEAD_SIZE + d] * k[(before + key) * HEAD_SIZE + d];
    }
    result = sum * scale;
  }
  scores[(before + query) * tokens + key] = result;
}
