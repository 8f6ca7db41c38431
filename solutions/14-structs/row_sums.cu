// Adds up rows of different lengths, one for each thread. The rows lie end to end in `values`.
// `offsets` has rows + 1 elements: where each row starts, and then where the last one ends.
__global__ void row_sums(const float* values, const unsigned* offsets, float* sums, unsigned rows) {
  const unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows) {
    // A row ends where the next begins. For an empty row the two are equal.
    const unsigned begin = offsets[row];
    const unsigned end = offsets[row + 1];
    float sum = 0.0f;
    for (unsigned i = begin; i < end; ++i) sum += values[i];
    sums[row] = sum;
  }
}
