#version 450
// Each workgroup counts the digits in one tile of GROUP_SIZE * ITEMS keys. A key's digit is (key >>
// shift) % RADIX. `counts` has a row for each digit and a column for each tile.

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

  if (t < RADIX) bins[t] = 0;
  barrier();

  // A count is the same in any order, so atomics do no harm here.
  for (uint k = 0; k < ITEMS; ++k) {
    const uint i = (tile * ITEMS + k) * GROUP_SIZE + t;
    if (i < n) atomicAdd(bins[(keys[i] >> shift) % RADIX], 1u);
  }
  barrier();

  // Digit by digit, which is the order that the keys will have after the pass.
  if (t < RADIX) counts[t * tiles + tile] = bins[t];
}
