// y = a * x + y, one element for each thread.
__global__ void saxpy(const float* x, float* y, float a, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  // y is read and then written, which is safe because no other thread touches y[i].
  if (i < n) y[i] = a * x[i] + y[i];
}
