// The forward pass and the gradient in one, shaped for a GPU. The lesson reads x twice, and memory
// sets its pace. Here a work-item still has a sample's features in registers when it learns the
// error, so x is read once, and no error or loss is ever stored.
//
// Each work-group leaves a partial sum in each row of `partials`: a row for each feature, and then
// one for the loss. The host defines FEATURES, and GROUP_SIZE as a power of two.

__kernel void gradient_gpu(__global const float* restrict x, __global const float* restrict labels,
                           __global const float* restrict weights,
                           __global float* restrict partials, uint n) {
  __local float trees[FEATURES + 1][GROUP_SIZE];
  const uint t = get_local_id(0);

  // An array can live in registers only if every index is a constant, so its loops are unrolled.
  float w[FEATURES];
  float sums[FEATURES + 1];
#pragma unroll
  for (uint j = 0; j < FEATURES; ++j) w[j] = weights[j];
#pragma unroll
  for (uint j = 0; j <= FEATURES; ++j) sums[j] = 0.0f;

  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) {
    // No load waits for another, so a few work-items keep many bytes on their way.
    const float label = labels[i];
    float values[FEATURES];
    float z = 0.0f;
#pragma unroll
    for (uint j = 0; j < FEATURES; ++j) {
      values[j] = x[j * n + i];
      z += w[j] * values[j];
    }

    const float e = exp(-fabs(z));
    const float error = (z >= 0.0f ? 1.0f : e) / (1.0f + e) - label;
#pragma unroll
    for (uint j = 0; j < FEATURES; ++j) sums[j] += error * values[j];
    sums[FEATURES] += fmax(z, 0.0f) - z * label + log(1.0f + e);
  }

  // All the trees share one set of barriers. A work-item keeps its own running sums in registers,
  // and stores them only in the round when another takes them over.
  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t >= stride && t < 2 * stride) {
#pragma unroll
      for (uint j = 0; j <= FEATURES; ++j) trees[j][t] = sums[j];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t < stride) {
#pragma unroll
      for (uint j = 0; j <= FEATURES; ++j) sums[j] += trees[j][t + stride];
    }
  }

  if (t == 0) {
#pragma unroll
    for (uint j = 0; j <= FEATURES; ++j)
      partials[j * get_num_groups(0) + get_group_id(0)] = sums[j];
  }
}
