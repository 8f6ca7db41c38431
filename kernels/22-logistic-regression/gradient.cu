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

  // TODO: add up the terms of ITEMS of the chunk's samples, in a variable. The chunk starts at
  // sample `first`, and the last chunk may be short.

  // TODO: add those sums as a tree, and store the result in partials[j * chunks + chunk].
}
