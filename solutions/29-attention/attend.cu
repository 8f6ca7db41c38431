// Causal attention that stores no score. A block takes TILE queries of one head, a thread each. q,
// k, v and o are heads x tokens x HEAD_SIZE. The host defines TILE and HEAD_SIZE.
#include <float.h>

__global__ void attend(const float* q, const float* k, const float* v, float* o, unsigned tokens,
                       float scale) {
  __shared__ float k_tile[TILE][HEAD_SIZE];
  __shared__ float v_tile[TILE][HEAD_SIZE];
  const unsigned t = threadIdx.x;
  const unsigned first_query = blockIdx.x * TILE;
  const unsigned query = first_query + t;
  // The rows of each array that belong to earlier heads.
  const unsigned before = blockIdx.y * tokens;

  // This thread's query, scaled once for all its scores, and its running softmax.
  float own[HEAD_SIZE];
  float blended[HEAD_SIZE];
  for (unsigned d = 0; d < HEAD_SIZE; ++d) {
    own[d] = query < tokens ? q[(before + query) * HEAD_SIZE + d] * scale : 0.0f;
    blended[d] = 0.0f;
  }
  float largest = -FLT_MAX;
  float sum = 0.0f;

  // Later tiles are masked for the whole block, so they are never loaded.
  for (unsigned start = 0; start <= first_query; start += TILE) {
    // A tile is one run of memory, so neighbouring threads take neighbouring floats.
    for (unsigned i = t; i < TILE * HEAD_SIZE; i += TILE) {
      const unsigned j = i / HEAD_SIZE;
      const unsigned d = i % HEAD_SIZE;
      const bool exists = start + j < tokens;
      k_tile[j][d] = exists ? k[(before + start + j) * HEAD_SIZE + d] : 0.0f;
      v_tile[j][d] = exists ? v[(before + start + j) * HEAD_SIZE + d] : 0.0f;
    }
    __syncthreads();

    for (unsigned j = 0; j < TILE && start + j <= query; ++j) {
      float score = 0.0f;
      for (unsigned d = 0; d < HEAD_SIZE; ++d) score += own[d] * k_tile[j][d];
      const float raised = fmaxf(largest, score);
      const float shrink = expf(largest - raised);
      const float weight = expf(score - raised);
      sum = sum * shrink + weight;
      for (unsigned d = 0; d < HEAD_SIZE; ++d)
        blended[d] = blended[d] * shrink + weight * v_tile[j][d];
      largest = raised;
    }
    __syncthreads();  // The tiles may be overwritten.
  }

  if (query < tokens) {
    for (unsigned d = 0; d < HEAD_SIZE; ++d) o[(before + query) * HEAD_SIZE + d] = blended[d] / sum;
  }
}
