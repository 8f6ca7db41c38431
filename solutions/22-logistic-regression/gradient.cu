// The first pass of the gradient. The block (chunk, j) adds up errors[i] * x[j * n + i] over one
// chunk of GROUP_SIZE * ITEMS samples.
// The host defines ITEMS, and GROUP_SIZE as a power of two.
__global__ void gradient(const float* x, const float* errors, float* partials, unsigned n) {
  __shared__ float partial[GROUP_SIZE];
  const unsigned t = threadIdx.x;
  const unsigned chunk = blockIdx.x;
  const unsigned chunks = gridDim.x;
  const unsigned j = blockIdx.y;
  const unsigned first = chunk * GROUP_SIZE * ITEMS;

  // A thread's samples are GROUP_SIZE apart, so that in each round the block reads one unbroken run
  // of memory.
  float total = 0.0f;
  for (unsigned item = 0; item < ITEMS; ++item) {
    const unsigned i = first + item * GROUP_SIZE + t;
    if (i < n) total += errors[i] * x[j * n + i];
  }

  partial[t] = total;
  __syncthreads();
  for (unsigned stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    __syncthreads();
  }
  if (t == 0) partials[j * chunks + chunk] = partial[0];
}
