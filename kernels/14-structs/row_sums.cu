// Adds up rows of different lengths, one for each thread. The rows lie end to end in `values`.
// `offsets` has rows + 1 elements: where each row starts, and then where the last one ends.
__global__ void row_sums(const float* values, const unsigned* offsets, float* sums, unsigned rows) {
  const unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  // TODO: if there is such a row, find where it begins and ends, and store its sum in sums[row]. A
  //       row may be empty.
}
