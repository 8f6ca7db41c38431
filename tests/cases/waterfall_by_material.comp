#version 450
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Totals { uint totals[]; };
void main() {
  uint id = gl_GlobalInvocationID.x, material = id % 5u;
  if (id >= 100u) return;
  for (;;) {
    if (subgroupBroadcastFirst(material) == material) {
      uint sum = subgroupAdd(id);
      if (subgroupElect()) atomicAdd(totals[material], sum);
      break;
    }
  }
}
// launch: --groups 2 --group-size 64 --arg u32[5]:zeros
// expect: clean
// result: 0 950 970 990 1010 1030
