// Each work-item adds up x[thread], x[thread + threads] and so on, in floats,
// carrying what each addition loses into the next.
__kernel void sum_compensated(__global const float* x, __global float* subtotals, uint n) {
  const uint thread = get_global_id(0);
  const uint threads = get_global_size(0);

  // By algebra `lost` is always zero, so this file must never be compiled with fast math.
  float sum = 0.0f;
  float lost = 0.0f;
  for (uint i = thread; i < n; i += threads) {
    const float term = x[i] + lost;
    const float next = sum + term;
    // next - sum is the part of the term that arrived.
    lost = term - (next - sum);
    sum = next;
  }
  subtotals[thread] = sum;
}
