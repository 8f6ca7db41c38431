#version 450
layout(local_size_x = 32) in;
layout(binding = 0) coherent buffer Sync { uint ticket; uint ready[]; };
layout(binding = 1) coherent buffer Ends { uint ends[]; };
shared uint part;
void main() {
  if (gl_LocalInvocationIndex == 0u) part = atomicAdd(ticket, 1u);
  barrier();
  if (gl_LocalInvocationIndex != 31u) return;
  uint start = 0u;
  if (part > 0u) {
    while (atomicOr(ready[part - 1u], 0u) == 0u) {}
    memoryBarrierBuffer();
    start = ends[part - 1u];
  }
  ends[part] = start + part + 1u;
  memoryBarrierBuffer();
  atomicExchange(ready[part], 1u);
}
// launch: --groups 5 --group-size 32 --arg u32[6]:zeros --arg u32[5]
// expect: clean
// result: 1 1 3 6 10 15
