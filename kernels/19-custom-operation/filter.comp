#version 450

layout(local_size_x = 64) in;

layout(std430, binding = 0) readonly buffer X { float x[]; };
layout(std430, binding = 1) readonly buffer Weights { float weights[]; };
layout(std430, binding = 2) writeonly buffer Y { float y[]; };
// TODO: Make `taps` a specialisation constant.
layout(push_constant) uniform Constants {
  uint outputs;
  uint taps;
};

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i >= outputs) return;
  float sum = 0.0;
  for (uint k = 0; k < taps; ++k) sum += weights[k] * x[i + k];
  y[i] = sum;
}
