// The newest token's attention to the positions from 0 to `position`, which is its own. Each
// work-group does one head, which owns `head_size` neighbouring elements of every vector.
//
//   qkv      starts with the query, of `width` floats
//   keys     `width` rows of `capacity`: a column for each position
//   values   `capacity` rows of `width`: a row for each position
//   mixed    the result, of `width` floats
//
// The host defines GROUP_SIZE, and `head_size` is no more than that.
__kernel void attend(__global const float* qkv, __global const float* keys,
                     __global const float* values, __global float* mixed, uint width,
                     uint head_size, uint capacity, uint position) {
  __local float scores[GROUP_SIZE];
  const uint t = get_local_id(0);
  const uint head = get_group_id(0);
  const uint base = head * head_size;
  const uint count = position + 1;

  // The running softmax. `total` and `blend` are both relative to exp(highest).
  float highest = -1e30f;
  float total = 0.0f;
  float blend = 0.0f;
  for (uint first = 0; first < count; first += GROUP_SIZE) {
    const uint here = min(count - first, (uint)GROUP_SIZE);

    // A work-item for each position of the tile, so neighbours read neighbouring keys.
    if (t < here) {
      float score = 0.0f;
      for (uint d = 0; d < head_size; ++d) {
        const uint i = base + d;
        score += qkv[i] * keys[i * capacity + first + t];
      }
      scores[t] = score * rsqrt((float)head_size);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // A work-item for each element of the head, so neighbours read neighbouring values.
    if (t < head_size) {
      float raised = highest;
      for (uint j = 0; j < here; ++j) raised = fmax(raised, scores[j]);
      const float shrink = exp(highest - raised);
      highest = raised;
      total *= shrink;
      blend *= shrink;
      for (uint j = 0; j < here; ++j) {
        const float weight = exp(scores[j] - highest);
        total += weight;
        blend += weight * values[(first + j) * width + base + t];
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);  // The next tile overwrites the scores.
  }
  if (t < head_size) mixed[base + t] = blend / total;
}
