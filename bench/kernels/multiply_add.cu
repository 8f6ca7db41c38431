// Nothing but multiply-adds: twelve independent chains of `rounds` each.
#ifndef REAL
#define REAL float
#endif

__global__ void multiply_add(REAL* results, unsigned rounds, float step) {
  const REAL one = step;
  REAL chains[12];
#pragma unroll
  for (int k = 0; k < 12; ++k) chains[k] = k;
#pragma unroll 4
  for (unsigned round = 0; round < rounds; ++round) {
#pragma unroll
    for (int k = 0; k < 12; ++k) chains[k] = chains[k] * one + one;
  }
  REAL total = 0;
#pragma unroll
  for (int k = 0; k < 12; ++k) total += chains[k];
  results[blockIdx.x * blockDim.x + threadIdx.x] = total;
}
