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

  // Nobody else touches column t yet, so this needs neither atomics nor a barrier.
  for (uint digit = 0; digit < RADIX; ++digit) next[digit][t] = 0;
  for (uint k = 0; k < ITEMS; ++k) {
    if (first + k < n) ++next[(keys[first + k] >> shift) % RADIX][t];
  }
  barrier();

  // An exclusive scan along row t turns counts into places. Earlier runs get earlier places.
  if (t < RADIX) {
    uint place = starts[t * tiles + tile];
    for (uint column = 0; column < GROUP_SIZE; ++column) {
      const uint count = next[t][column];
      next[t][column] = place;
      place += count;
    }
  }
  barrier();

  // Within a run, earlier keys get earlier places. So the whole pass is stable.
  for (uint k = 0; k < ITEMS; ++k) {
    const uint i = first + k;
    if (i < n) {
      const uint key = keys[i];
      sorted[next[(key >> shift) % RADIX][t]++] = key;
    }
  }
}
