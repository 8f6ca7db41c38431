// y = weights x, where a weight is a signed byte times the scale of its block of 32. A word holds
// four bytes, with the first column's lowest. Each block of threads takes one row. `columns` is a
// multiple of 32. The host defines GROUP_SIZE as a power of two.

// Lesson 4's tree. All the threads must call it together, and each gets the sum.
__device__ float sum_of_group(float value, float* scratch) {
  const unsigned t = threadIdx.x;
  scratch[t] = value;
  __syncthreads();
  for (unsigned stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) scratch[t] += scratch[t + stride];
    __syncthreads();
  }
  return scratch[0];
}

// Byte k of `word`, as a number from -128 to 127. Byte 0 is the lowest.
__device__ float level_of(unsigned word, int k) { return (signed char)(word >> (8 * k)); }

__global__ void matvec_int8(const unsigned* weights, const float* scales, const float* x, float* y,
                            unsigned columns) {
  __shared__ float scratch[GROUP_SIZE];
  const unsigned t = threadIdx.x;
  const unsigned row = blockIdx.x;
  const unsigned words = columns / 4;
  const unsigned blocks = columns / 32;

  float sum = 0.0f;
  for (unsigned w = t; w < words; w += GROUP_SIZE) {
    const unsigned word = weights[row * words + w];
    float part = 0.0f;
    for (int k = 0; k < 4; ++k) part += level_of(word, k) * x[4 * w + k];
    // Eight words make a block, so these four weights share a scale, and one product serves.
    sum += part * scales[row * blocks + w / 8];
  }

  const float total = sum_of_group(sum, scratch);
  if (t == 0) y[row] = total;
}
