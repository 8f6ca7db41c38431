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

  // TODO: this is right, and slow. Run `lockstep profile 25 --step 3`, and mend what it shows.
  float sum = 0.0;
  for (int k = 0; k < TERMS; ++k) sum += weights[k] * pow(x[i], float(k));
  y[i] = sum;
}
