#version 450
#extension GL_EXT_control_flow_attributes : require
// The forward pass and the gradient in one, shaped for a GPU. The lesson reads x twice, and memory
// sets its pace. Here an invocation still has a sample's features in registers when it learns the
// error, so x is read once, and no error or loss is ever stored.
//
// Each workgroup leaves a partial sum in each row of `partials`: a row for each feature, and then
// one for the loss. The host defines FEATURES, and GROUP_SIZE as a power of two.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer X { float x[]; };
layout(std430, binding = 1) readonly buffer Labels { float labels[]; };
layout(std430, binding = 2) readonly buffer Weights { float weights[]; };
layout(std430, binding = 3) restrict buffer Partials { float partials[]; };
layout(push_constant) uniform Arguments { uint n; };

shared float trees[FEATURES + 1][GROUP_SIZE];

void main() {
  const uint t = gl_LocalInvocationID.x;

  // An array can live in registers only if every index is a constant, so its loops are unrolled.
  float w[FEATURES];
  float sums[FEATURES + 1];
  [[unroll]] for (uint j = 0; j < FEATURES; ++j) w[j] = weights[j];
  [[unroll]] for (uint j = 0; j <= FEATURES; ++j) sums[j] = 0.0;

  for (uint i = gl_GlobalInvocationID.x; i < n; i += gl_NumWorkGroups.x * GROUP_SIZE) {
    // No load waits for another, so a few invocations keep many bytes on their way.
    const float label = labels[i];
    float values[FEATURES];
    float z = 0.0;
    [[unroll]] for (uint j = 0; j < FEATURES; ++j) {
      values[j] = x[j * n + i];
      z += w[j] * values[j];
    }

    const float e = exp(-abs(z));
    const float error = (z >= 0.0 ? 1.0 : e) / (1.0 + e) - label;
    [[unroll]] for (uint j = 0; j < FEATURES; ++j) sums[j] += error * values[j];
    sums[FEATURES] += max(z, 0.0) - z * label + log(1.0 + e);
  }

  // All the trees share one set of barriers. An invocation keeps its own running sums in registers,
  // and stores them only in the round when another takes them over.
  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t >= stride && t < 2 * stride) {
      [[unroll]] for (uint j = 0; j <= FEATURES; ++j) trees[j][t] = sums[j];
    }
    barrier();
    if (t < stride) {
      [[unroll]] for (uint j = 0; j <= FEATURES; ++j) sums[j] += trees[j][t + stride];
    }
  }

  if (t == 0) {
    [[unroll]] for (uint j = 0; j <= FEATURES; ++j) partials[j * gl_NumWorkGroups.x + gl_WorkGroupID.x] = sums[j];
  }
}
