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
  if (j >= features) return;

  float total = 0.0;
  for (uint chunk = 0; chunk < chunks; ++chunk) total += partials[j * chunks + chunk];

  // Weight 0 is the bias, which should not be pulled towards zero.
  const float pull = j == 0 ? 0.0 : decay * weights[j];
  weights[j] -= rate * (total / float(n) + pull);
}
