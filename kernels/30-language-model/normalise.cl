// Adds `update` to `stream`, in place, and writes the layer normalisation of the sum to `normal`.
// One work-group does all `width` elements.
//
// The host defines GROUP_SIZE as a power of two.

// The sum of every work-item's `value`. All of them must call it, and all of them get the sum.
float group_sum(__local float* partial, float value) {
  const uint t = get_local_id(0);
  partial[t] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  const float sum = partial[0];
  barrier(CLK_LOCAL_MEM_FENCE);  // The next call overwrites partial[0].
  return sum;
}

__kernel void normalise(__global float* stream, __global const float* update,
                        __global const float* gains, __global const float* biases,
                        __global float* normal, uint width, float epsilon) {
  __local float partial[GROUP_SIZE];
  const uint t = get_local_id(0);

  // TODO: add `update` to `stream`, and find the mean of the result. `width` may be more or less
  // than GROUP_SIZE.

  // TODO: find the variance: the mean of the squared distances from the mean.

  // TODO: store each element's distance from the mean in `normal`, divided by the square root of
  // variance + epsilon, times its gain, plus its bias.
}
