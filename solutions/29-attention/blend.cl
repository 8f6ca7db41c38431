// Blends the rows of v, weighted by the softmax of a row of `scores`. Each work-item makes one
// element of o. v and o are heads x tokens x HEAD_SIZE. The host defines HEAD_SIZE.

__kernel void blend(__global const float* scores, __global const float* v, __global float* o,
                    uint tokens) {
  const uint d = get_local_id(0);
  const uint query = get_global_id(1);
  // The rows of `scores`, v and o that belong to earlier heads.
  const uint before = get_group_id(2) * tokens;
  if (query >= tokens) return;

  float largest = -FLT_MAX;
  float sum = 0.0f;
  float blended = 0.0f;
  for (uint key = 0; key < tokens; ++key) {
    const float score = scores[(before + query) * tokens + key];
    const float raised = fmax(largest, score);
    // Both sums were measured from the old maximum, so both shrink.
    const float shrink = exp(largest - raised);
    const float weight = exp(score - raised);
    sum = sum * shrink + weight;
    blended = blended * shrink + weight * v[(before + key) * HEAD_SIZE + d];
    largest = raised;
  }
  o[(before + query) * HEAD_SIZE + d] = blended / sum;
}
