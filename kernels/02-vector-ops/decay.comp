#version 450
// y = exp(-x), one element for each invocation. y holds nothing of use beforehand.

// The host defines GROUP_SIZE.
layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer X { float x[]; };
layout(std430, binding = 1) buffer Y { float y[]; };
layout(push_constant) uniform Arguments { uint n; };

void main() {
  // TODO: find this invocation's global number, i.
  // TODO: if there is an element i, store e to the power -x[i] in y[i]. Use exp.
}
