// y = exp(-x) again, giving up some accuracy for speed.
__global__ void decay_fast(const float* x, float* y, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  // __expf is a multiplication and the hardware's power of two. Its error grows with |x|.
  if (i < n) y[i] = __expf(-x[i]);
}
