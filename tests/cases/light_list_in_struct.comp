#version 450
layout(local_size_x = 32) in;
struct Tile { uint lights[8]; uint count; };
layout(binding = 0) buffer Tiles { Tile tiles[]; };
shared uint found;
void main() {
  if (gl_LocalInvocationIndex == 0u) found = 0u;
  barrier();
  uint light = gl_LocalInvocationIndex;
  if (light % 4u == 0u || light == 5u)
    tiles[gl_WorkGroupID.x].lights[atomicAdd(found, 1u)] = light;
  barrier();
  if (light == 0u) tiles[gl_WorkGroupID.x].count = found;
}
// launch: --groups 2 --group-size 32 --arg u32[18]
// expect: out-of-bounds 11
