#version 450
// Finishes the gradient and takes one step down it. Each invocation has one weight.
// Weight j has `chunks` partial sums, side by side in partials, over n samples in all.

layout(local_size_x_id = 0) in;

layout(std430, binding = 0) readonly buffer Partials { float partials[]; };
layout(std430, binding = 1) buffer Weights { float weights[]; };
layout(push_constant) uniform Arguments {
  uint n;
  uint features;
  uint chunks;
  float rate;
  float decay;
};

void main() {
  const uint j = gl_GlobalInvocationID.x;
  // TODO: if weight j exists, add up its partial sums and divide by n.

  // TODO: add decay * weights[j] to that, unless j is 0. Then take rate times the result from
  // weights[j].
}
