// Each thread adds up x[thread], x[thread + threads] and so on, in a float.
__global__ void sum_float(const float* x, float* subtotals, unsigned n) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned threads = gridDim.x * blockDim.x;

  float sum = 0.0f;
  for (unsigned i = thread; i < n; i += threads) sum += x[i];
  subtotals[thread] = sum;
}
