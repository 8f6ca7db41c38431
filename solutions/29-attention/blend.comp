#version 450
// Blends the rows of v, weighted by the softmax of a row of `scores`. Each invocation makes one
// element of o. v and o are heads x tokens x HEAD_SIZE. The host defines HEAD_SIZE.

layout(local_size_x = HEAD_SIZE, local_size_y = 4) in;

layout(std430, binding = 0) readonly buffer Scores { float scores[]; };
layout(std430, binding = 1) readonly buffer V { float v[]; };
layout(std430, binding = 2) buffer O { float o[]; };
layout(push_constant) uniform Arguments { uint tokens; };

const float FLT_MAX = 3.402823466e38;

void main() {
  const uint d = gl_LocalInvocationID.x;
  const uint query = gl_GlobalInvocationID.y;
  // The rows of `scores`, v and o that belong to earlier heads.
  const uint before = gl_WorkGroupID.z * tokens;
  if (query >= tokens) return;

  float largest = -FLT_MAX;
  float sum = 0.0;
  float blended = 0.0;
  for (uint key = 0; key < tokens; ++key) {
    const float score = scores[(before + query) * tokens + key];
    const float raised = max(largest, score);
    // Both sums were measured from the old maximum, so both shrink.
    const float shrink = exp(largest - raised);
    const float weight = exp(score - raised);
    sum = sum * shrink + weight;
    blended = blended * shrink + weight * v[(before + key) * HEAD_SIZE + d];
    largest = raised;
  }
  o[(before + query) * HEAD_SIZE + d] = blended / sum;
}
