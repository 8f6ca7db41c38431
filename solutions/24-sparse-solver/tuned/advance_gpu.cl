// The second half of an iteration, shaped for a GPU. Every work-group finishes p . q for itself, as
// multiply_gpu explains. It then moves x and r, and makes the first pass of the new r . r.
//
// rr[k] is r . r at the start of iteration k. The host defines GROUP_SIZE, a power of two.

// Gives every work-item the sum of all their values. Each call needs a `tree` of its own.
float group_sum(float value, __local float* tree) {
  const uint t = get_local_id(0);
  tree[t] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) tree[t] += tree[t + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return tree[0];
}

__kernel void advance_gpu(__global const float* restrict p, __global const float* restrict q,
                          __global const float* restrict rr,
                          __global const float* restrict pq_totals, __global float* restrict x,
                          __global float* restrict r, __global float* restrict rr_totals, uint n,
                          uint iteration) {
  __local float trees[2][GROUP_SIZE];
  const uint t = get_local_id(0);

  float part = 0.0f;
  for (uint k = t; k < get_num_groups(0); k += GROUP_SIZE) part += pq_totals[k];
  const float pq = group_sum(part, trees[0]);
  const float alpha = pq > 0.0f ? rr[iteration] / pq : 0.0f;

  float terms = 0.0f;
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) {
    const float residual = r[i] - alpha * q[i];
    x[i] += alpha * p[i];
    r[i] = residual;
    terms += residual * residual;
  }

  const float sum = group_sum(terms, trees[1]);
  if (t == 0) rr_totals[get_group_id(0)] = sum;
}
