// Together the threads take more steps than their group's budget, but each keeps reaching a barrier.
__global__ void churn(unsigned* out, unsigned start) {
  unsigned state = threadIdx.x;
  for (int round = 0; round < 2; ++round) {
    for (unsigned left = start; left > 1; left -= 1 + (state & 1)) state = 5 * state + 1;
    __syncthreads();
  }
  out[threadIdx.x] = state;
}
// launch: --groups 1 --group-size 32 --arg u32[32] --arg u32=2500000
// expect: clean
