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

  // TODO: add `update` to `stream`, and find the mean of the result. `width` may be more or less
  // than GROUP_SIZE.

  // TODO: find the variance: the mean of the squared distances from the mean.

  // TODO: store each element's distance from the mean in `normal`, divided by the square root of
  // variance + epsilon, times its gain, plus its bias.
}
