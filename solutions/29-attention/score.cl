// Stores every query's score for every key of its head. q and k are heads x tokens x HEAD_SIZE, and
// `scores` is heads x tokens x tokens. The host defines HEAD_SIZE.

__kernel void score(__global const float* q, __global const float* k, __global float* scores,
                    uint tokens, float scale) {
  const uint key = get_global_id(0);
  const uint query = get_global_id(1);
  // The rows of q, k and `scores` that belong to earlier heads.
  const uint before = get_group_id(2) * tokens;
  if (query >= tokens || key >= tokens) return;

  float result = -INFINITY;
  if (key <= query) {
    float sum = 0.0f;
    for (uint d = 0; d < HEAD_SIZE; ++d) {
      sum += q[(before + query) * HEAD_SIZE + d] * k[(before + key) * HEAD_SIZE + d];
    }
    result = sum * scale;
  }
  scores[(before + query) * tokens + key] = result;
}
