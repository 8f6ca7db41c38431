// q = A p, and on the way the first pass of the dot product of p and q.
// The host defines GROUP_SIZE, the work-group size, as a power of two.
__kernel void spmv_dot(__global const uint* row_offsets, __global const uint* columns,
                       __global const float* values, __global const float* p, __global float* q,
                       __global float* totals, uint n) {
  __local float partial[GROUP_SIZE];
  const uint row = get_global_id(0);
  const uint t = get_local_id(0);
  const uint group = get_group_id(0);

  // A spare work-item stays for the barriers, and brings a zero.
  float term = 0.0f;
  if (row < n) {
    float total = 0.0f;
    for (uint k = row_offsets[row]; k < row_offsets[row + 1]; ++k) {
      total += values[k] * p[columns[k]];
    }
    q[row] = total;
    term = p[row] * total;
  }

  partial[t] = term;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (t == 0) totals[group] = partial[0];
}
