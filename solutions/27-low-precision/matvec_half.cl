// y = weights x, where the weights are halves, stored row by row. Each work-group takes one row.
// `columns` is a multiple of 32. The host defines GROUP_SIZE as a power of two.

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

__kernel void matvec_half(__global const half* weights, __global const float* x, __global float* y,
                          uint columns) {
  __local float scratch[GROUP_SIZE];
  const uint t = get_local_id(0);
  const uint row = get_group_id(0);
  const uint pairs = columns / 2;

  // The weights are narrow only in memory. The products and the sum are floats.
  float sum = 0.0f;
  for (uint p = t; p < pairs; p += GROUP_SIZE) {
    const float2 w = vload_half2(row * pairs + p, weights);
    sum += w.x * x[2 * p] + w.y * x[2 * p + 1];
  }

  const float total = sum_of_group(sum, scratch);
  if (t == 0) y[row] = total;
}
