#version 450
// Each workgroup counts the digits in one tile of GROUP_SIZE * ITEMS keys.
// A key's digit is (key >> shift) % RADIX.
// `counts` has a row for each digit and a column for each tile.

// The host defines GROUP_SIZE, ITEMS and RADIX.
layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Keys { uint keys[]; };
layout(std430, binding = 1) buffer Counts { uint counts[]; };
layout(push_constant) uniform Arguments { uint n; uint shift; };

shared uint bins[RADIX];

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint tile = gl_WorkGroupID.x;
  const uint tiles = gl_NumWorkGroups.x;

  // TODO: clear the bins. There are more invocations than bins.
  // TODO: count the digit of each key in this tile. There are ITEMS keys for each invocation, and
  //       the last tile may be short.
  // TODO: store the bins in this tile's column of `counts`.
}
