__global__ void middle(const int* table, int* found, int low, int high) {
  const int mid = (low + high) / 2;
  found[threadIdx.x] = table[mid % 64];
}
// launch: --groups 1 --group-size 1 --arg i32[64]:iota --arg i32[1] --arg i32=2000000000 --arg i32=2000000010
// expect: out-of-bounds 3
// says: on line 2, the same thread computes 2000000000 + 2000000010
// repair: (low + high) / 2 => low + (high - low) / 2
// also: overflow 2
