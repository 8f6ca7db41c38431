// A compare-and-swap that fails only reads, and so races with a write alone.
__global__ void watch(int* state, int* seen) {
  if (threadIdx.x == 0) seen[0] = atomicCAS(state, 5, 6);
  if (threadIdx.x == 1) *state = 2;
}
// launch: --groups 1 --group-size 2 --arg i32[1]:ones --arg i32[2]
// expect: race 3
// repair: *state = 2 => seen[1] = *state
