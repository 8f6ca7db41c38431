// y is the softmax of each row of x, in two passes. Each work-group takes one row.
// The host defines GROUP_SIZE as a power of two.

// The largest of the work-group's values, or else their sum. All its work-items must call this
// together, and each gets the answer.
float reduce(float value, bool wants_max, __local float* scratch) {
  // TODO: bring over your function from softmax.cl.
  return value;
}

__kernel void online_softmax(__global const float* x, __global float* y, uint columns) {
  __local float scratch[GROUP_SIZE];
  const uint t = get_local_id(0);
  const uint first = get_group_id(0) * columns;

  // TODO: in one pass, find the largest of this work-item's scores and the sum that goes with it.
  // TODO: find the row's largest score, move each work-item's sum to it, and add up the sums.
  // TODO: store the results, as before.
}
