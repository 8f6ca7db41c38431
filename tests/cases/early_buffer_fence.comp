#version 450
layout(local_size_x = 16) in;
layout(binding = 0) coherent buffer Ring { uint ring[]; };
layout(binding = 1) writeonly buffer Next { uint next[]; };

void main() {
  uint t = gl_LocalInvocationIndex;
  memoryBarrierBuffer();
  ring[t] = t;
  barrier();
  next[t] = ring[(t + 1u) % 16u];
}
// launch: --groups 1 --group-size 16 --arg u32[16] --arg u32[16]
// expect: race 9
// says: after the first access
// repair: ring[t] = t; => ring[t] = t; memoryBarrierBuffer();
