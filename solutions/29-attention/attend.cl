// Causal attention that stores no score. A work-group takes TILE queries of one head, a work-item
// each. q, k, v and o are heads x tokens x HEAD_SIZE. The host defines TILE and HEAD_SIZE.

__kernel void attend(__global const float* q, __global const float* k, __global const float* v,
                     __global float* o, uint tokens, float scale) {
  __local float k_tile[TILE][HEAD_SIZE];
  __local float v_tile[TILE][HEAD_SIZE];
  const uint t = get_local_id(0);
  const uint first_query = get_group_id(0) * TILE;
  const uint query = first_query + t;
  // The rows of each array that belong to earlier heads.
  const uint before = get_group_id(1) * tokens;

  // This work-item's query, scaled once for all its scores, and its running softmax.
  float own[HEAD_SIZE];
  float blended[HEAD_SIZE];
  for (uint d = 0; d < HEAD_SIZE; ++d) {
    own[d] = query < tokens ? q[(before + query) * HEAD_SIZE + d] * scale : 0.0f;
    blended[d] = 0.0f;
  }
  float largest = -FLT_MAX;
  float sum = 0.0f;

  // Later tiles are masked for the whole work-group, so they are never loaded.
  for (uint start = 0; start <= first_query; start += TILE) {
    // A tile is one run of memory, so neighbouring work-items take neighbouring floats.
    for (uint i = t; i < TILE * HEAD_SIZE; i += TILE) {
      const uint j = i / HEAD_SIZE;
      const uint d = i % HEAD_SIZE;
      const bool exists = start + j < tokens;
      k_tile[j][d] = exists ? k[(before + start + j) * HEAD_SIZE + d] : 0.0f;
      v_tile[j][d] = exists ? v[(before + start + j) * HEAD_SIZE + d] : 0.0f;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint j = 0; j < TILE && start + j <= query; ++j) {
      float score = 0.0f;
      for (uint d = 0; d < HEAD_SIZE; ++d) score += own[d] * k_tile[j][d];
      const float raised = fmax(largest, score);
      const float shrink = exp(largest - raised);
      const float weight = exp(score - raised);
      sum = sum * shrink + weight;
      for (uint d = 0; d < HEAD_SIZE; ++d) blended[d] = blended[d] * shrink + weight * v_tile[j][d];
      largest = raised;
    }
    barrier(CLK_LOCAL_MEM_FENCE);  // The tiles may be overwritten.
  }

  if (query < tokens) {
    for (uint d = 0; d < HEAD_SIZE; ++d) o[(before + query) * HEAD_SIZE + d] = blended[d] / sum;
  }
}
