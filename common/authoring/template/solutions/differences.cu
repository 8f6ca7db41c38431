// y[i] is how much x[i] differs from the value before it.
__global__ void differences(const float* x, float* y, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = i == 0 ? x[0] : x[i] - x[i - 1];
}
