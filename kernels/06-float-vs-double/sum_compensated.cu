// Each thread adds up x[thread], x[thread + threads] and so on, in floats,
// carrying what each addition loses into the next.
__global__ void sum_compensated(const float* x, float* subtotals, unsigned n) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned threads = gridDim.x * blockDim.x;

  float sum = 0.0f;
  // TODO: keep a second float for what the last addition lost.
  for (unsigned i = thread; i < n; i += threads) {
    // TODO: add what was lost to this term, and afterwards work out what is lost now.
    sum += x[i];
  }
  subtotals[thread] = sum;
}
