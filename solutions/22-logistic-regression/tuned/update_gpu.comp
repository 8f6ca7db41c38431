#version 450
// Finishes what gradient_gpu began. Workgroup j adds up the `count` partial sums of row j, and
// steps weight j. The workgroup after the last weight's records the epoch's loss.
//
// The host defines FEATURES, and GROUP_SIZE as a power of two.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Partials { float partials[]; };
layout(std430, binding = 1) restrict buffer Weights { float weights[]; };
layout(std430, binding = 2) restrict buffer Curve { float curve[]; };
layout(push_constant) uniform Arguments {
  uint n;
  uint count;
  uint epoch;
  float rate;
  float decay;
};

shared float tree[GROUP_SIZE];

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint j = gl_WorkGroupID.x;

  float total = 0.0;
  for (uint k = t; k < count; k += GROUP_SIZE) total += partials[j * count + k];
  tree[t] = total;
  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    barrier();
    if (t < stride) tree[t] += tree[t + stride];
  }
  if (t != 0) return;

  if (j == FEATURES) {
    curve[epoch] = tree[0];
  } else {
    // Weight 0 is the bias, which should not be pulled towards zero.
    const float pull = j == 0 ? 0.0 : decay * weights[j];
    weights[j] -= rate * (tree[0] / n + pull);
  }
}
