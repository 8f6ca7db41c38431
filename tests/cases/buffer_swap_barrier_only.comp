#version 450
layout(local_size_x = 64) in;
layout(binding = 0) coherent buffer Scratch { uint scratch[]; };
layout(binding = 1) writeonly buffer Out { uint result[]; };
void main() {
  uint i = gl_LocalInvocationIndex;
  scratch[i] = i * i;
  memoryBarrierShared();
  barrier();
  result[i] = scratch[63u - i];
}
// launch: --groups 1 --group-size 64 --arg u32[64] --arg u32[64]
// expect: race 7,10
