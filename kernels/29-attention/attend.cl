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

  // TODO: for each tile of keys that any of the work-group's queries may see:
  //   - fill k_tile and v_tile together, and wait;
  //   - fold each key that this query may see into largest, sum and blended;
  //   - wait again.
  // TODO: store this query's row of o.
}
