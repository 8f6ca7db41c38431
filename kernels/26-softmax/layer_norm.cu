// Adds `update` to x, and stores the layer normalisation of each new row in y. Each block takes one
// row. The host defines GROUP_SIZE and ITEMS. A row has at most GROUP_SIZE * ITEMS columns.

// The sum of the block's values. All its threads must call this together, and each gets the answer.
__device__ float sum_of_group(float value, float* scratch) {
  // TODO: bring over the half of `reduce` that adds.
  return value;
}

__global__ void layer_norm(float* x, const float* update, const float* gain, const float* bias,
                           float* y, unsigned columns, float epsilon) {
  __shared__ float scratch[GROUP_SIZE];
  const unsigned t = threadIdx.x;
  const unsigned first = blockIdx.x * columns;

  // values[i] is for column t + i * GROUP_SIZE, if the row has one.
  float values[ITEMS];

  // TODO: add `update` to x, keep the new values, and find the row's mean.
  // TODO: find the row's variance, from `values`.
  // TODO: store y.
}
