// Each work-item adds up x[thread], x[thread + threads] and so on, in a float.
__kernel void sum_float(__global const float* x, __global float* subtotals, uint n) {
  const uint thread = get_global_id(0);
  const uint threads = get_global_size(0);

  // TODO: add up x[thread], x[thread + threads] and so on, as far as n allows.
  // TODO: store the sum in subtotals[thread], even if it had no terms.
}
