// Adds `update` to x, and stores the layer normalisation of each new row in y. Each block takes one
// row. The host defines GROUP_SIZE and ITEMS. A row has at most GROUP_SIZE * ITEMS columns.

// The sum of the block's values. All its threads must call this together, and each gets the answer.
__device__ float sum_of_group(float value, float* scratch) {
  const unsigned t = threadIdx.x;
  scratch[t] = value;
  __syncthreads();
  for (unsigned stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) scratch[t] += scratch[t + stride];
    __syncthreads();
  }
  const float result = scratch[0];
  __syncthreads();  // The next call may overwrite scratch[0].
  return result;
}

__global__ void layer_norm(float* x, const float* update, const float* gain, const float* bias,
                           float* y, unsigned columns, float epsilon) {
  __shared__ float scratch[GROUP_SIZE];
  const unsigned t = threadIdx.x;
  const unsigned first = blockIdx.x * columns;

  // values[i] is for column t + i * GROUP_SIZE, if the row has one.
  float values[ITEMS];
  float sum = 0.0f;
  for (unsigned i = 0; i < ITEMS; ++i) {
    const unsigned c = t + i * GROUP_SIZE;
    values[i] = 0.0f;
    if (c < columns) {
      values[i] = x[first + c] + update[first + c];
      x[first + c] = values[i];
    }
    sum += values[i];
  }
  const float mean = sum_of_group(sum, scratch) / columns;

  // A zero added nothing to the sum, but it is far from the mean, so this loop needs a guard too.
  float squares = 0.0f;
  for (unsigned i = 0; i < ITEMS; ++i) {
    const float deviation = values[i] - mean;
    if (t + i * GROUP_SIZE < columns) squares += deviation * deviation;
  }
  const float variance = sum_of_group(squares, scratch) / columns;

  const float factor = rsqrtf(variance + epsilon);
  for (unsigned i = 0; i < ITEMS; ++i) {
    const unsigned c = t + i * GROUP_SIZE;
    if (c < columns) y[first + c] = (values[i] - mean) * factor * gain[c] + bias[c];
  }
}
