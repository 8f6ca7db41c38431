// Each work-item adds up x[thread], x[thread + threads] and so on, in floats,
// carrying what each addition loses into the next.
__kernel void sum_compensated(__global const float* x, __global float* subtotals, uint n) {
  const uint thread = get_global_id(0);
  const uint threads = get_global_size(0);

  float sum = 0.0f;
  // TODO: keep a second float for what the last addition lost.
  for (uint i = thread; i < n; i += threads) {
    // TODO: add what was lost to this term, and afterwards work out what is lost now.
    sum += x[i];
  }
  subtotals[thread] = sum;
}
