// More iterations than a group's budget, in a loop that is sure to end.
__global__ void series(unsigned* out, unsigned terms) {
  unsigned sum = 0;
  for (unsigned k = threadIdx.x; k < terms; k += blockDim.x * gridDim.x) sum += k;
  *out = sum;
}
// launch: --groups 1 --group-size 1 --arg u32[1] --arg u32=60000000
// expect: clean
