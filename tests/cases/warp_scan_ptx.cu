// An inclusive scan of a warp in PTX, and a bit field of each sum.
__global__ void scan(unsigned* sums) {
  unsigned sum = threadIdx.x + 1;
  for (int by = 1; by < 32; by *= 2) {
    asm volatile("{ .reg .b32 r; .reg .pred p; shfl.sync.up.b32 r|p, %0, %1, 0, 0xffffffff;"
                 "@p add.u32 %0, r, %0; }" : "+r"(sum) : "r"(by));
  }
  asm("bfe.u32 %0, %0, 1, 3;" : "+r"(sum));
  asm volatile("st.global.cs.u32 [%0], %1;" :: "l"(sums + threadIdx.x), "r"(sum));
}
// launch: --groups 1 --group-size 32 --arg u32[32]
// expect: clean
// result: 0 0 1 3 5 7 2 6 2
