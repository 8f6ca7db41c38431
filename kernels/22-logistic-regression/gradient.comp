#version 450
// The first pass of the gradient. The workgroup (chunk, j) adds up errors[i] * x[j * n + i] over
// one chunk of GROUP_SIZE * ITEMS samples.
// The host defines ITEMS, and GROUP_SIZE as a power of two.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer X { float x[]; };
layout(std430, binding = 1) readonly buffer Errors { float errors[]; };
layout(std430, binding = 2) buffer Partials { float partials[]; };
layout(push_constant) uniform Arguments { uint n; };

shared float partial[GROUP_SIZE];

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint chunk = gl_WorkGroupID.x;
  const uint chunks = gl_NumWorkGroups.x;
  const uint j = gl_WorkGroupID.y;
  const uint first = chunk * GROUP_SIZE * ITEMS;

  // TODO: add up the terms of ITEMS of the chunk's samples, in a variable. The chunk starts at
  // sample `first`, and the last chunk may be short.

  // TODO: add those sums as a tree, and store the result in partials[j * chunks + chunk].
}
