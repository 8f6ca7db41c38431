// y is the softmax of each row of x, in three passes. Each work-group takes one row.
// The host defines GROUP_SIZE as a power of two.

// The largest of the work-group's values, or else their sum. All its work-items must call this
// together, and each gets the answer.
float reduce(float value, bool wants_max, __local float* scratch) {
  const uint t = get_local_id(0);
  // TODO: combine the values in `scratch` with a tree, and return the result to every work-item.
  // TODO: leave `scratch` safe for the next call.
  return value;
}

__kernel void softmax(__global const float* x, __global float* y, uint columns) {
  __local float scratch[GROUP_SIZE];
  const uint t = get_local_id(0);
  const uint first = get_group_id(0) * columns;

  // This work-item's elements are x[first + c], for c = t, t + GROUP_SIZE, and so on.
  // TODO: find the row's largest score.
  // TODO: find the row's sum of exp(score - largest).
  // TODO: store each of those terms divided by the sum, or zeros if the whole row is masked.
}
