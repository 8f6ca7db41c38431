// Each thread adds up x[thread], x[thread + threads] and so on, in floats,
// carrying what each addition loses into the next.
__global__ void sum_compensated(const float* x, float* subtotals, unsigned n) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned threads = gridDim.x * blockDim.x;

  // By algebra `lost` is always zero, but CUDA's compiler does not reorder additions.
  float sum = 0.0f;
  float lost = 0.0f;
  for (unsigned i = thread; i < n; i += threads) {
    const float term = x[i] + lost;
    const float next = sum + term;
    // next - sum is the part of the term that arrived.
    lost = term - (next - sum);
    sum = next;
  }
  subtotals[thread] = sum;
}
