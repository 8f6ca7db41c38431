__global__ void peak(const int* x, int* highest) {
  atomicMax_block(highest, x[blockIdx.x * blockDim.x + threadIdx.x]);
}
// launch: --groups 2 --group-size 32 --arg i32[64]:iota --arg i32[1]:zeros
// expect: race 2
// says: scope of a block
// repair: atomicMax_block => atomicMax
