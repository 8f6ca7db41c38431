#version 450
// y = exp(-x) again, from the power of two that a GPU has an instruction for.

// The host defines GROUP_SIZE.
layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer X { float x[]; };
layout(std430, binding = 1) buffer Y { float y[]; };
layout(push_constant) uniform Arguments { uint n; };

const float LOG2_E = 1.44269504;

void main() {
  const uint i = gl_GlobalInvocationID.x;
  // The product is rounded before exp2 sees it, so the error grows with |x|.
  if (i < n) y[i] = exp2(-x[i] * LOG2_E);
}
