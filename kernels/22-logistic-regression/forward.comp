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
  // TODO: if sample i exists, work out its score z from its features and the weights.

  // TODO: store its probability less its label in errors[i], and its loss in losses[i]. Both must
  // be right even if z is 200 or -200.
}
