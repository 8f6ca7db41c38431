// y is the softmax of each row of x, in two passes. Each work-group takes one row.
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

__kernel void online_softmax(__global const float* x, __global float* y, uint columns) {
  __local float scratch[GROUP_SIZE];
  const uint t = get_local_id(0);
  const uint first = get_group_id(0) * columns;

  // After every round, own_sum is the sum of exp(score - own_largest) over the scores so far.
  float own_largest = -FLT_MAX;
  float own_sum = 0.0f;
  for (uint c = t; c < columns; c += GROUP_SIZE) {
    const float score = x[first + c];
    const float raised = fmax(own_largest, score);
    own_sum = own_sum * exp(own_largest - raised) + exp(score - raised);
    own_largest = raised;
  }

  // Sums can be added only once they are measured from the same maximum.
  const float largest = reduce(own_largest, true, scratch);
  const float sum = reduce(own_sum * exp(own_largest - largest), false, scratch);

  const float factor = sum == 0.0f ? 0.0f : 1.0f / sum;
  for (uint c = t; c < columns; c += GROUP_SIZE) {
    y[first + c] = exp(x[first + c] - largest) * factor;
  }
}
