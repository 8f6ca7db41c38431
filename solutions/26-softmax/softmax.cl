// y is the softmax of each row of x, in three passes. Each work-group takes one row.
// The host defines GROUP_SIZE as a power of two.

// The largest of the work-group's values, or else their sum. All its work-items must call this
// together, and each gets the answer.
float reduce(float value, bool wants_max, __local float* scratch) {
  const uint t = get_local_id(0);
  scratch[t] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) {
      const float other = scratch[t + stride];
      scratch[t] = wants_max ? fmax(scratch[t], other) : scratch[t] + other;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  const float result = scratch[0];
  barrier(CLK_LOCAL_MEM_FENCE);  // The next call may overwrite scratch[0].
  return result;
}

__kernel void softmax(__global const float* x, __global float* y, uint columns) {
  __local float scratch[GROUP_SIZE];
  const uint t = get_local_id(0);
  const uint first = get_group_id(0) * columns;

  // Starting from a finite number keeps -inf - -inf, which is NaN, out of a masked row.
  float largest = -FLT_MAX;
  for (uint c = t; c < columns; c += GROUP_SIZE) largest = fmax(largest, x[first + c]);
  largest = reduce(largest, true, scratch);

  float sum = 0.0f;
  for (uint c = t; c < columns; c += GROUP_SIZE) sum += exp(x[first + c] - largest);
  sum = reduce(sum, false, scratch);

  // The largest score adds 1 to the sum, so only a row that is all masked has none.
  const float factor = sum == 0.0f ? 0.0f : 1.0f / sum;
  for (uint c = t; c < columns; c += GROUP_SIZE) {
    y[first + c] = exp(x[first + c] - largest) * factor;
  }
}
