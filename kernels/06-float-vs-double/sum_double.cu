// Each thread adds up x[thread], x[thread + threads] and so on, in a double.
__global__ void sum_double(const float* x, double* subtotals, unsigned n) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned threads = gridDim.x * blockDim.x;

  // TODO: write the same sum as in sum_float, but round nothing to a float on the way.
}
