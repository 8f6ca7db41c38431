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
float level_of(uint word, int k) { return (char)(word >> (8 * k)); }

__kernel void matvec_int8(__global const uint* weights, __global const float* scales,
                          __global const float* x, __global float* y, uint columns) {
  __local float scratch[GROUP_SIZE];
  const uint t = get_local_id(0);
  const uint row = get_group_id(0);
  const uint words = columns / 4;
  const uint blocks = columns / 32;

  float sum = 0.0f;
  for (uint w = t; w < words; w += GROUP_SIZE) {
    const uint word = weights[row * words + w];
    float part = 0.0f;
    for (int k = 0; k < 4; ++k) part += level_of(word, k) * x[4 * w + k];
    // Eight words make a block, so these four weights share a scale, and one product serves.
    sum += part * scales[row * blocks + w / 8];
  }

  const float total = sum_of_group(sum, scratch);
  if (t == 0) y[row] = total;
}
