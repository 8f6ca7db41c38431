// The carry flag is not modelled, so the block is refused and never run wrongly.
__global__ void wide_sum(unsigned* x) {
  asm("add.cc.u32 %0, %0, 1; addc.u32 %1, %1, 0;" : "+r"(x[0]), "+r"(x[1]));
}
// launch: --groups 1 --group-size 1 --arg u32[2]:ones
// expect: unsupported 3
