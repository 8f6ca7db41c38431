#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer Out { uint r[]; };
uint active_lanes() { return subgroupAdd(1u); }
void main() {
  uint l = gl_SubgroupInvocationID, seen = 0u;
  for (uint k = 0u; k <= l; ++k) {
    if (k == 1u && l == 2u) continue;
    seen += active_lanes();
  }
  r[l] = seen;
  r[4u + l] = subgroupClusteredAdd(seen, 2u) + subgroupQuadSwapDiagonal(seen);
}
// launch: --groups 1 --group-size 4 --arg u32[8]
// expect: clean
