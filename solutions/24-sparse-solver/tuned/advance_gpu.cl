// The second half of an iteration, shaped for a GPU. Every work-group finishes p . q for itself, as
// multiply_gpu explains. It then moves x and r, and makes the first pass of the new r . r.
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

__kernel void advance_gpu(__global const float* restrict p, __global const float* restrict q,
                          __global const float* restrict rr,
                          __global const float* restrict pq_totals, __global float* restrict x,
                          __global float* restrict r, __global float* restrict rr_totals, uint n,
                          uint iteration) {
  __local float terms[GROUP_SIZE];
  __local float sums[COLUMNS];
  const uint t = get_local_id(0);

  float part = 0.0f;
  for (uint k = t; k < get_num_groups(0); k += GROUP_SIZE) part += pq_totals[k];
  const float pq = group_sum(part, terms, sums);
  const float alpha = pq > 0.0f ? rr[iteration] / pq : 0.0f;

  float products = 0.0f;
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) {
    const float residual = r[i] - alpha * q[i];
    x[i] += alpha * p[i];
    r[i] = residual;
    products += residual * residual;
  }

  const float sum = group_sum(products, terms, sums);
  if (t == 0) rr_totals[get_group_id(0)] = sum;
}
