// y = weights x, where a weight is a signed byte times the scale of its block of 32. A word holds
// four bytes, with the first column's lowest. Each work-group takes one row. `columns` is a
// multiple of 32. The host defines GROUP_SIZE as a power of two.

// Lesson 4's tree. All the work-items must call it together, and each gets the sum.
float sum_of_group(float value, __local float* scratch) {
  const uint t = get_local_id(0);
  scratch[t] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) scratch[t] += scratch[t + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return scratch[0];
}

// Byte k of `word`, as a number from -128 to 127. Byte 0 is the lowest.
float level_of(uint word, int k) {
  // TODO: take the byte out, with its sign.
  return 0.0f;
}

__kernel void matvec_int8(__global const uint* weights, __global const float* scales,
                          __global const float* x, __global float* y, uint columns) {
  __local float scratch[GROUP_SIZE];
  const uint t = get_local_id(0);
  const uint row = get_group_id(0);
  const uint words = columns / 4;
  const uint blocks = columns / 32;

  // TODO: take words t, t + GROUP_SIZE, ... of this row. Multiply each word's four levels by their
  // elements of x and by their block's scale, and add up the products.
  // TODO: add up the work-items' sums with sum_of_group(), and store y[row].
}
