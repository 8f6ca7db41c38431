// Each thread adds up x[thread], x[thread + threads] and so on, in a float.
__global__ void sum_float(const float* x, float* subtotals, unsigned n) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned threads = gridDim.x * blockDim.x;

  // TODO: add up x[thread], x[thread + threads] and so on, as far as n allows.
  // TODO: store the sum in subtotals[thread], even if it had no terms.
}
