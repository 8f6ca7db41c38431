// Copies n floats, one for each thread. `__global__` marks a kernel.
__global__ void copy(const float* source, float* target, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  // The last block may have more threads than there are elements left.
  if (i < n) target[i] = source[i];
}
