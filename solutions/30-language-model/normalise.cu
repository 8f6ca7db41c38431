// Adds `update` to `stream`, in place, and writes the layer normalisation of the sum to `normal`.
// One block does all `width` elements.
//
// The host defines GROUP_SIZE as a power of two.

// The sum of every thread's `value`. All of them must call it, and all of them get the sum.
__device__ float group_sum(float* partial, float value) {
  const unsigned t = threadIdx.x;
  partial[t] = value;
  __syncthreads();
  for (unsigned stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    __syncthreads();
  }
  const float sum = partial[0];
  __syncthreads();  // The next call overwrites partial[0].
  return sum;
}

__global__ void normalise(float* stream, const float* update, const float* gains,
                          const float* biases, float* normal, unsigned width, float epsilon) {
  __shared__ float partial[GROUP_SIZE];
  const unsigned t = threadIdx.x;

  // In each loop a thread meets only elements that it stored itself, so `stream` needs no barrier.
  float sum = 0.0f;
  for (unsigned i = t; i < width; i += GROUP_SIZE) {
    stream[i] += update[i];
    sum += stream[i];
  }
  const float mean = group_sum(partial, sum) / (float)width;

  float squares = 0.0f;
  for (unsigned i = t; i < width; i += GROUP_SIZE)
    squares += (stream[i] - mean) * (stream[i] - mean);
  const float variance = group_sum(partial, squares) / (float)width;

  const float scale = rsqrtf(variance + epsilon);
  for (unsigned i = t; i < width; i += GROUP_SIZE) {
    normal[i] = (stream[i] - mean) * scale * gains[i] + biases[i];
  }
}
