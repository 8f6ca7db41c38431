#version 450
layout(local_size_x = 8) in;
layout(binding = 0) coherent buffer Cells { uint cells[]; };
#define SYNC groupMemoryBarrier(); barrier()
void main() {
  uint i = gl_LocalInvocationIndex, base = gl_WorkGroupID.x * 8u;
  for (uint d = 1u; d < 8u; d *= 2u) {
    uint left = i >= d ? cells[base + i - d] : 0u;
    SYNC;
    cells[base + i] += left;
    memoryBarrierBuffer();
    barrier();
  }
}
// launch: --groups 2 --group-size 8 --arg u32[16]:iota
// expect: clean
// result: 0 0 1 3 6 10 15 21 28
