#version 450
// Each workgroup scans one tile of GROUP_SIZE * ITEMS values as if it were alone: sums[i] is the
// sum of the values before i in the tile, and totals[tile] is the sum of them all.

// The host defines GROUP_SIZE and ITEMS.
layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Values { uint values[]; };
layout(std430, binding = 1) buffer Sums { uint sums[]; };
layout(std430, binding = 2) buffer Totals { uint totals[]; };
layout(push_constant) uniform Arguments { uint n; };

shared uint partial[GROUP_SIZE];

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint tile = gl_WorkGroupID.x;
  const uint first = (tile * GROUP_SIZE + t) * ITEMS;

  // Each invocation adds up a run of ITEMS neighbours. Zeros stand in for those past the end.
  uint run[ITEMS];
  uint own = 0;
  for (uint k = 0; k < ITEMS; ++k) {
    run[k] = first + k < n ? values[first + k] : 0;
    own += run[k];
  }
  partial[t] = own;

  // After each round, partial[t] covers twice as many runs, ending with run t.
  for (uint reach = 1; reach < GROUP_SIZE; reach *= 2) {
    barrier();  // All have written before any reads.
    const uint earlier = t >= reach ? partial[t - reach] : 0;
    barrier();  // All have read before any writes.
    partial[t] += earlier;
  }

  // No barrier is needed here, since each invocation reads only what it wrote itself.
  uint sum = partial[t] - own;
  for (uint k = 0; k < ITEMS; ++k) {
    if (first + k < n) sums[first + k] = sum;
    sum += run[k];
  }
  if (t == GROUP_SIZE - 1) totals[tile] = partial[t];
}
