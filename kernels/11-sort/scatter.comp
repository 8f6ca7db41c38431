#version 450
// Each workgroup moves one tile of GROUP_SIZE * ITEMS keys. Those with one digit go to consecutive
// places from starts[digit * tiles + tile], in the order that they have now.

// The host defines GROUP_SIZE, ITEMS and RADIX.
layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Keys { uint keys[]; };
layout(std430, binding = 1) readonly buffer Starts { uint starts[]; };
layout(std430, binding = 2) buffer Sorted { uint sorted[]; };
layout(push_constant) uniform Arguments { uint n; uint shift; };

// A row for each digit and a column for each invocation.
shared uint next[RADIX][GROUP_SIZE];

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint tile = gl_WorkGroupID.x;
  const uint tiles = gl_NumWorkGroups.x;
  // This invocation's run: ITEMS neighbouring keys, of which some or all may be past the end.
  const uint first = (tile * GROUP_SIZE + t) * ITEMS;

  // TODO: clear column t of `next`, and count the digits of this run in it.

  // TODO: have one invocation for each digit walk along that digit's row, and replace each count by
  //       the place of the first key that it counted.

  // TODO: go through the run in order. Store each key at the place that column t holds for its
  //       digit, and move that place on by one.
}
