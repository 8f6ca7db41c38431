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
__device__ float level_of(unsigned word, int k) {
  // TODO: take the byte out, with its sign.
  return 0.0f;
}

__global__ void matvec_int8(const unsigned* weights, const float* scales, const float* x, float* y,
                            unsigned columns) {
  __shared__ float scratch[GROUP_SIZE];
  const unsigned t = threadIdx.x;
  const unsigned row = blockIdx.x;
  const unsigned words = columns / 4;
  const unsigned blocks = columns / 32;

  // TODO: take words t, t + GROUP_SIZE, ... of this row. Multiply each word's four levels by their
  // elements of x and by their block's scale, and add up the products.
  // TODO: add up the threads' sums with sum_of_group(), and store y[row].
}
