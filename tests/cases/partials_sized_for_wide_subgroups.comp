#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 128) in;
layout(binding = 0) buffer Data { float x[]; };
shared float partial[128 / 32];
void main() {
  float s = subgroupAdd(x[gl_LocalInvocationIndex]);
  if (subgroupElect()) partial[gl_SubgroupID] = s;
  barrier();
  x[gl_LocalInvocationIndex] /= partial[0] + partial[1] + partial[2] + partial[3];
}
// launch: --groups 1 --group-size 128 --subgroup-size 8 --arg f32[128]:ones
// expect: out-of-bounds 8
