#version 450
// Each workgroup finishes one tile of GROUP_SIZE * ITEMS sums. offsets[tile] is the total of all
// the tiles before it.

// The host defines GROUP_SIZE and ITEMS.
layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Offsets { uint offsets[]; };
layout(std430, binding = 1) buffer Sums { uint sums[]; };
layout(push_constant) uniform Arguments { uint n; };

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint tile = gl_WorkGroupID.x;
  const uint offset = offsets[tile];
  // The order does not matter here, so neighbours take neighbouring elements, which coalesces.
  for (uint k = 0; k < ITEMS; ++k) {
    const uint i = (tile * ITEMS + k) * GROUP_SIZE + t;
    if (i < n) sums[i] += offset;
  }
}
