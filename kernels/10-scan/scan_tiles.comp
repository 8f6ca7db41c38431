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

  // TODO: scan `partial` by doubling, so that partial[t] is the total of runs 0 to t.

  // TODO: work out the total of the runs before this one. Counting on from there, store a sum for
  //       each element of the run that exists.

  // TODO: have one invocation store the total of the whole tile in totals[tile].
}
