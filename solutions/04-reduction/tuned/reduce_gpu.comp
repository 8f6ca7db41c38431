#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
// A sum or a dot product shaped for a GPU. The lesson's shader pays for a tree and nine barriers
// for every 256 elements. Here each invocation first adds many elements in a register, and what
// follows has one barrier, so memory sets the pace.
//
// The host defines GROUP_SIZE, and PRODUCTS: 1 to add up x * y, or 0 to add up x and never read y.
layout(local_size_x = GROUP_SIZE) in;

// GLSL has no pointers to cast, but a binding may be declared twice.
layout(std430, binding = 0) readonly buffer X { float x[]; };
layout(std430, binding = 0) readonly buffer X4 { vec4 x4[]; };
layout(std430, binding = 1) readonly buffer Y { float y[]; };
layout(std430, binding = 1) readonly buffer Y4 { vec4 y4[]; };
layout(std430, binding = 2) buffer Totals { float totals[]; };
layout(push_constant) uniform Arguments { uint n; };

// The device chooses the size of a subgroup, so there is room for the smallest.
shared float subgroup_totals[GROUP_SIZE];

void main() {
  const uint id = gl_GlobalInvocationID.x;

  // A vec4 moves 16 bytes in one instruction. Stepping by the size of the whole launch covers any
  // n, and keeps neighbouring invocations on neighbouring addresses.
  vec4 sums = vec4(0.0);
  for (uint v = id; v < n / 4; v += gl_NumWorkGroups.x * GROUP_SIZE) {
    sums += PRODUCTS == 1 ? x4[v] * y4[v] : x4[v];
  }

  // Up to three elements are left after the last whole vector.
  if (id < n % 4) sums.x += PRODUCTS == 1 ? x[n - 1 - id] * y[n - 1 - id] : x[n - 1 - id];

  // The invocations of a subgroup can add up their registers with no shared memory. Lesson 9
  // explains subgroups.
  const float sum = subgroupAdd((sums.x + sums.y) + (sums.z + sums.w));
  if (subgroupElect()) subgroup_totals[gl_SubgroupID] = sum;
  barrier();

  // Typically four or eight values are left, too few to be worth a tree.
  if (gl_LocalInvocationID.x == 0) {
    float total = 0.0;
    for (uint s = 0; s < gl_NumSubgroups; ++s) total += subgroup_totals[s];
    totals[gl_WorkGroupID.x] = total;
  }
}
