// Blends the rows of v, weighted by the softmax of a row of `scores`. Each thread makes one element
// of o. v and o are heads x tokens x HEAD_SIZE. The host defines HEAD_SIZE.
#include <float.h>

__global__ void blend(const float* scores, const float* v, float* o, unsigned tokens) {
  const unsigned d = threadIdx.x;
  const unsigned query = blockIdx.y * blockDim.y + threadIdx.y;
  // The rows of `scores`, v and o that belong to earlier heads.
  const unsigned before = blockIdx.z * tokens;
  if (query >= tokens) return;

  float largest = -FLT_MAX;
  float sum = 0.0f;
  float blended = 0.0f;
  for (unsigned key = 0; key < tokens; ++key) {
    const float score = scores[(before + query) * tokens + key];
    const float raised = fmaxf(largest, score);
    // Both sums were measured from the old maximum, so both shrink.
    const float shrink = expf(largest - raised);
    const float weight = expf(score - raised);
    sum = sum * shrink + weight;
    blended = blended * shrink + weight * v[(before + key) * HEAD_SIZE + d];
    largest = raised;
  }
  o[(before + query) * HEAD_SIZE + d] = blended / sum;
}
