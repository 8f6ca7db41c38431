// The forward pass and the gradient in one, shaped for a GPU. The lesson reads x twice, and memory
// sets its pace. Here a thread still has a sample's features in registers when it learns the error,
// so x is read once, and no error or loss is ever stored.
//
// Each block leaves a partial sum in each row of `partials`: a row for each feature, and then one
// for the loss. The host defines FEATURES, and GROUP_SIZE as a power of two.

__global__ void gradient_gpu(const float* __restrict__ x, const float* __restrict__ labels,
                             const float* __restrict__ weights, float* __restrict__ partials,
                             unsigned n) {
  __shared__ float trees[FEATURES + 1][GROUP_SIZE];
  const unsigned t = threadIdx.x;

  // An array can live in registers only if every index is a constant, so its loops are unrolled.
  float w[FEATURES];
  float sums[FEATURES + 1];
#pragma unroll
  for (unsigned j = 0; j < FEATURES; ++j) w[j] = weights[j];
#pragma unroll
  for (unsigned j = 0; j <= FEATURES; ++j) sums[j] = 0.0f;

  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    // No load waits for another, so a few threads keep many bytes on their way.
    const float label = labels[i];
    float values[FEATURES];
    float z = 0.0f;
#pragma unroll
    for (unsigned j = 0; j < FEATURES; ++j) {
      values[j] = x[j * n + i];
      z += w[j] * values[j];
    }

    const float e = expf(-fabsf(z));
    const float error = (z >= 0.0f ? 1.0f : e) / (1.0f + e) - label;
#pragma unroll
    for (unsigned j = 0; j < FEATURES; ++j) sums[j] += error * values[j];
    sums[FEATURES] += fmaxf(z, 0.0f) - z * label + logf(1.0f + e);
  }

  // All the trees share one set of barriers. A thread keeps its own running sums in registers, and
  // stores them only in the round when another takes them over.
  for (unsigned stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t >= stride && t < 2 * stride) {
#pragma unroll
      for (unsigned j = 0; j <= FEATURES; ++j) trees[j][t] = sums[j];
    }
    __syncthreads();
    if (t < stride) {
#pragma unroll
      for (unsigned j = 0; j <= FEATURES; ++j) sums[j] += trees[j][t + stride];
    }
  }

  if (t == 0) {
#pragma unroll
    for (unsigned j = 0; j <= FEATURES; ++j) partials[j * gridDim.x + blockIdx.x] = sums[j];
  }
}
