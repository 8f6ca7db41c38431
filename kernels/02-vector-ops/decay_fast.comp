#version 450
// y = exp(-x) again, from the power of two that a GPU has an instruction for.

// The host defines GROUP_SIZE.
layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer X { float x[]; };
layout(std430, binding = 1) buffer Y { float y[]; };
layout(push_constant) uniform Arguments { uint n; };

const float LOG2_E = 1.44269504;

void main() {
  // TODO: find this invocation's global number, i.
  // TODO: do as in decay.comp, but with exp2: e to the power v is exp2(v * LOG2_E).
}
