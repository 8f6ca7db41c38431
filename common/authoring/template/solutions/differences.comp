#version 450
// y[i] is how much x[i] differs from the value before it.
layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer X { float x[]; };
layout(std430, binding = 1) buffer Y { float y[]; };
layout(push_constant) uniform Arguments { uint n; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i < n) y[i] = i == 0 ? x[0] : x[i] - x[i - 1];
}
