// Nothing but multiply-adds: twelve independent chains of `rounds` each, on vectors of REAL.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

__kernel void multiply_add(__global VECTOR* results, uint rounds, float step) {
  const VECTOR one = (VECTOR)(REAL)step;
  VECTOR chains[12];
#pragma unroll
  for (int k = 0; k < 12; ++k) chains[k] = (VECTOR)(REAL)k;
#pragma unroll 4
  for (uint round = 0; round < rounds; ++round) {
#pragma unroll
    for (int k = 0; k < 12; ++k) chains[k] = chains[k] * one + one;
  }
  VECTOR total = 0;
#pragma unroll
  for (int k = 0; k < 12; ++k) total += chains[k];
  results[get_global_id(0)] = total;
}
