#version 450
// Each invocation adds up x[thread], x[thread + threads] and so on, in a float.

// The host defines GROUP_SIZE.
layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer X { float x[]; };
layout(std430, binding = 1) buffer Subtotals { float subtotals[]; };
layout(push_constant) uniform Arguments { uint n; };

void main() {
  const uint thread = gl_GlobalInvocationID.x;
  const uint threads = gl_NumWorkGroups.x * gl_WorkGroupSize.x;

  // TODO: add up x[thread], x[thread + threads] and so on, as far as n allows.
  // TODO: store the sum in subtotals[thread], even if it had no terms.
}
