#version 450
// What the model makes of each sample. Feature j of sample i is x[j * n + i].
// A label is 0 or 1.

layout(local_size_x_id = 0) in;

layout(std430, binding = 0) readonly buffer X { float x[]; };
layout(std430, binding = 1) readonly buffer Labels { float labels[]; };
layout(std430, binding = 2) readonly buffer Weights { float weights[]; };
layout(std430, binding = 3) buffer Errors { float errors[]; };
layout(std430, binding = 4) buffer Losses { float losses[]; };
layout(push_constant) uniform Arguments { uint n; uint features; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i >= n) return;

  // In each round, neighbouring invocations read neighbouring values of one feature.
  float z = 0.0;
  for (uint j = 0; j < features; ++j) z += weights[j] * x[j * n + i];

  // This lies between 0 and 1 for any z, so nothing below can overflow or take the log of 0.
  const float e = exp(-abs(z));
  const float p = (z >= 0.0 ? 1.0 : e) / (1.0 + e);

  errors[i] = p - labels[i];
  losses[i] = max(z, 0.0) - z * labels[i] + log(1.0 + e);
}
