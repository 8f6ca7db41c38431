// Adds `update` to x, and stores the layer normalisation of each new row in y. Each work-group
// takes one row. The host defines GROUP_SIZE and ITEMS. A row has at most GROUP_SIZE * ITEMS
// columns.

// The sum of the work-group's values. All its work-items must call this together, and each gets the
// answer.
float sum_of_group(float value, __local float* scratch) {
  // TODO: bring over the half of `reduce` that adds.
  return value;
}

__kernel void layer_norm(__global float* x, __global const float* update,
                         __global const float* gain, __global const float* bias, __global float* y,
                         uint columns, float epsilon) {
  __local float scratch[GROUP_SIZE];
  const uint t = get_local_id(0);
  const uint first = get_group_id(0) * columns;

  // values[i] is for column t + i * GROUP_SIZE, if the row has one.
  float values[ITEMS];

  // TODO: add `update` to x, keep the new values, and find the row's mean.
  // TODO: find the row's variance, from `values`.
  // TODO: store y.
}
