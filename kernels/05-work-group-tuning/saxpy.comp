#version 450
// y = a * x + y, for any shape of launch. The host launches enough invocations, and says:
//   items        how many items each of them takes
//   interleaved  0: its items are next to each other; 1: they are a whole launch apart
//   vectors      0: an item is one float; 1: an item is four floats, or the last one to three

// TODO (step 1): this is right only for workgroups of 64. Leave the size to the launch.
layout(local_size_x = 64) in;

layout(std430, binding = 0) readonly buffer X { float x[]; };
layout(std430, binding = 1) buffer Y { float y[]; };
// The same buffers seen as vectors: x4[i] holds x[4 * i] to x[4 * i + 3].
layout(std430, binding = 0) readonly buffer X4 { vec4 x4[]; };
layout(std430, binding = 1) buffer Y4 { vec4 y4[]; };
layout(push_constant) uniform Arguments {
  float a;
  uint n;
  uint items;
  uint interleaved;
  uint vectors;
};

void main() {
  const uint thread = gl_GlobalInvocationID.x;

  // TODO (step 2): loop over `items` items that are next to each other.
  // TODO (step 3): if `interleaved` is 1, take items that are a whole launch apart instead.
  const uint item = thread;

  // TODO (step 4): if `vectors` is 1, update four floats at once, and any tail one by one.
  if (item < n) y[item] += a * x[item];
}
