#version 450
// y = a * x + y, one element for each invocation.

// The host defines GROUP_SIZE.
layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer X { float x[]; };
layout(std430, binding = 1) buffer Y { float y[]; };
layout(push_constant) uniform Arguments { float a; uint n; };

void main() {
  // TODO: find this invocation's global number, i.
  // TODO: if there is an element i, add a times x[i] to what y[i] holds.
}
