#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Totals { uint totals[]; };
layout(binding = 1) coherent buffer Turn { uint turn; };

void main() {
  uint g = gl_WorkGroupID.x;
  while (atomicAdd(turn, 0u) != g) {
  }
  memoryBarrierBuffer();
  totals[g] = g == 0u ? 0u : totals[g - 1u] + g;
  memoryBarrierBuffer();
  atomicAdd(turn, 1u);
}
// launch: --groups 4 --group-size 1 --arg u32[4] --arg u32[1]:zeros
// expect: race 11
// says: not `coherent`
// repair: buffer Totals => coherent buffer Totals
