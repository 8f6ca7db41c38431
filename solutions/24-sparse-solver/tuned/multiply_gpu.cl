// The first half of an iteration, shaped for a GPU: p = r + beta p, then q = A p, and the first
// pass of p . q.
//
// The lesson finishes each dot product in launches of its own, which leave most of a GPU idle. Here
// there are only enough work-groups to fill it, and each takes many rows. So few totals are left
// that every work-group can add them all up for itself, and all get the same sum.
//
// rr[k] is r . r at the start of iteration k. The host defines GROUP_SIZE, a multiple of 16.

#define COLUMNS 16

// Gives every work-item the sum of all their values. A tree would take nine barriers. This takes
// two: a few work-items each add up a column, and then all add up the columns' sums.
float group_sum(float value, __local float* terms, __local float* sums) {
  const uint t = get_local_id(0);
  terms[t] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (t < COLUMNS) {
    float column = 0.0f;
    for (uint k = 0; k < GROUP_SIZE; k += COLUMNS) column += terms[k + t];
    sums[t] = column;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  float total = 0.0f;
  for (uint k = 0; k < COLUMNS; ++k) total += sums[k];
  return total;
}

__kernel void multiply_gpu(__global const uint* restrict row_offsets,
                           __global const uint* restrict columns,
                           __global const float* restrict values, __global const float* restrict r,
                           __global const float* restrict old_p,
                           __global const float* restrict rr_totals, __global float* restrict rr,
                           __global float* restrict p, __global float* restrict q,
                           __global float* restrict pq_totals, uint n, uint iteration) {
  __local float terms[GROUP_SIZE];
  __local float sums[COLUMNS];
  const uint t = get_local_id(0);

  float part = 0.0f;
  for (uint k = t; k < get_num_groups(0); k += GROUP_SIZE) part += rr_totals[k];
  const float new_rr = group_sum(part, terms, sums);
  const float old_rr = rr[iteration - 1];
  const float beta = old_rr > 0.0f ? new_rr / old_rr : 0.0f;
  if (get_group_id(0) == 0 && t == 0) rr[iteration] = new_rr;

  float products = 0.0f;
  for (uint row = get_global_id(0); row < n; row += get_global_size(0)) {
    // Another work-group may not have stored its part of p yet, so work out each element that is
    // needed.
    float total = 0.0f;
    const uint end = row_offsets[row + 1];
    for (uint k = row_offsets[row]; k < end; ++k) {
      const uint column = columns[k];
      total += values[k] * (r[column] + beta * old_p[column]);
    }
    const float direction = r[row] + beta * old_p[row];
    p[row] = direction;
    q[row] = total;
    products += direction * total;
  }

  const float sum = group_sum(products, terms, sums);
  if (t == 0) pq_totals[get_group_id(0)] = sum;
}
