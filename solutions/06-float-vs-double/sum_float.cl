// Each work-item adds up x[thread], x[thread + threads] and so on, in a float.
__kernel void sum_float(__global const float* x, __global float* subtotals, uint n) {
  const uint thread = get_global_id(0);
  const uint threads = get_global_size(0);

  float sum = 0.0f;
  for (uint i = thread; i < n; i += threads) sum += x[i];
  subtotals[thread] = sum;
}
