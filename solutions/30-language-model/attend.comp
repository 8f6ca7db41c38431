#version 450
// The newest token's attention to the positions from 0 to `position`, which is its own. Each
// workgroup does one head, which owns `head_size` neighbouring elements of every vector.
//
//   qkv      starts with the query, of `width` floats
//   keys     `width` rows of `capacity`: a column for each position
//   values   `capacity` rows of `width`: a row for each position
//   mixed    the result, of `width` floats
//
// The host defines GROUP_SIZE, and `head_size` is no more than that.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Qkv { float qkv[]; };
layout(std430, binding = 1) readonly buffer Keys { float keys[]; };
layout(std430, binding = 2) readonly buffer Values { float values[]; };
layout(std430, binding = 3) buffer Mixed { float mixed[]; };
layout(push_constant) uniform Arguments {
  uint width;
  uint head_size;
  uint capacity;
  uint position;
};

shared float scores[GROUP_SIZE];

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint head = gl_WorkGroupID.x;
  const uint base = head * head_size;
  const uint count = position + 1;

  // The running softmax. `total` and `blend` are both relative to exp(highest).
  float highest = -1e30;
  float total = 0.0;
  float blend = 0.0;
  for (uint first = 0; first < count; first += GROUP_SIZE) {
    const uint here = min(count - first, GROUP_SIZE);

    // An invocation for each position of the tile, so neighbours read neighbouring keys.
    if (t < here) {
      float score = 0.0;
      for (uint d = 0; d < head_size; ++d) {
        const uint i = base + d;
        score += qkv[i] * keys[i * capacity + first + t];
      }
      scores[t] = score * inversesqrt(float(head_size));
    }
    barrier();

    // An invocation for each element of the head, so neighbours read neighbouring values.
    if (t < head_size) {
      float raised = highest;
      for (uint j = 0; j < here; ++j) raised = max(raised, scores[j]);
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
    barrier();  // The next tile overwrites the scores.
  }
  if (t < head_size) mixed[base + t] = blend / total;
}
