// Each thread adds up x[thread], x[thread + threads] and so on, in a double.
__global__ void sum_double(const float* x, double* subtotals, unsigned n) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned threads = gridDim.x * blockDim.x;

  // Each term is widened before it is added, and widening loses nothing.
  double sum = 0.0;
  for (unsigned i = thread; i < n; i += threads) sum += x[i];
  subtotals[thread] = sum;
}
