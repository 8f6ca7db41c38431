#version 450
// y = a * x + y, one element for each invocation.

// The host defines GROUP_SIZE.
layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer X { float x[]; };
layout(std430, binding = 1) buffer Y { float y[]; };
layout(push_constant) uniform Arguments { float a; uint n; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  // y is read and then written, which is safe because no other invocation touches y[i].
  if (i < n) y[i] = a * x[i] + y[i];
}
