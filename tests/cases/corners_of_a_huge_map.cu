// Only what is touched takes memory.
__global__ void corners(unsigned char* map, unsigned char* seen, unsigned long long bytes) {
  const unsigned long long at = threadIdx.x < 16 ? threadIdx.x : bytes - threadIdx.x;
  seen[threadIdx.x] = ++map[at];
}
// launch: --groups 1 --group-size 32 --arg u8[2000000000]:zeros --arg u8[32] --arg u64=2000000000
// expect: clean
