// Adds `update` to x, and stores the layer normalisation of each new row in y. Each work-group
// takes one row. The host defines GROUP_SIZE and ITEMS. A row has at most GROUP_SIZE * ITEMS
// columns.

// The sum of the work-group's values. All its work-items must call this together, and each gets the
// answer.
float sum_of_group(float value, __local float* scratch) {
  const uint t = get_local_id(0);
  scratch[t] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) scratch[t] += scratch[t + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  const float result = scratch[0];
  barrier(CLK_LOCAL_MEM_FENCE);  // The next call may overwrite scratch[0].
  return result;
}

__kernel void layer_norm(__global float* x, __global const float* update,
                         __global const float* gain, __global const float* bias, __global float* y,
                         uint columns, float epsilon) {
  __local float scratch[GROUP_SIZE];
  const uint t = get_local_id(0);
  const uint first = get_group_id(0) * columns;

  // values[i] is for column t + i * GROUP_SIZE, if the row has one.
  float values[ITEMS];
  float sum = 0.0f;
  for (uint i = 0; i < ITEMS; ++i) {
    const uint c = t + i * GROUP_SIZE;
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
  for (uint i = 0; i < ITEMS; ++i) {
    const float deviation = values[i] - mean;
    if (t + i * GROUP_SIZE < columns) squares += deviation * deviation;
  }
  const float variance = sum_of_group(squares, scratch) / columns;

  const float factor = rsqrt(variance + epsilon);
  for (uint i = 0; i < ITEMS; ++i) {
    const uint c = t + i * GROUP_SIZE;
    if (c < columns) y[first + c] = (values[i] - mean) * factor * gain[c] + bias[c];
  }
}
