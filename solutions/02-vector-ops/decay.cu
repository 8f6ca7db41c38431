// y = exp(-x), one element for each thread. y holds nothing of use beforehand.
__global__ void decay(const float* x, float* y, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  // expf is the float version of exp, and is within 2 ulp.
  if (i < n) y[i] = expf(-x[i]);
}
