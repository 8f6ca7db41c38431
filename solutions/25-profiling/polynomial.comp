#version 450
// y = weights[0] + weights[1] x + weights[2] x^2 + ..., for each x. Every x is above zero.
// The host defines TERMS, the number of weights.

layout(local_size_x = 128) in;

layout(std430, binding = 0) readonly buffer X { float x[]; };
layout(std430, binding = 1) readonly buffer Weights { float weights[]; };
layout(std430, binding = 2) buffer Y { float y[]; };
layout(push_constant) uniform Arguments { uint n; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i >= n) return;

  // Horner's rule, w0 + x (w1 + x (w2 + ...)), takes one multiply-add for each term.
  const float value = x[i];
  float sum = 0.0;
  for (int k = TERMS - 1; k >= 0; --k) sum = sum * value + weights[k];
  y[i] = sum;
}
