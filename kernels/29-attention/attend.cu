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

  // TODO: for each tile of keys that any of the block's queries may see:
  //   - fill k_tile and v_tile together, and wait;
  //   - fold each key that this query may see into largest, sum and blended;
  //   - wait again.
  // TODO: store this query's row of o.
}
