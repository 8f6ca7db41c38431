#version 450
// The census of every generation at once. The lesson's is a single workgroup, which leaves the rest
// of a GPU idle while the next generation waits. Here y counts the generations, and the workgroups
// along x share a row of n values.
//
// The host launches it twice: on the costs, as both `lows` and `sums`, and then on what that left.
// Only the second `divisor` is not 1. The host defines GROUP_SIZE, a power of two.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Lows { float lows[]; };
layout(std430, binding = 1) readonly buffer Sums { float sums[]; };
layout(std430, binding = 2) restrict buffer Best { float best[]; };
layout(std430, binding = 3) restrict buffer Mean { float mean[]; };
layout(push_constant) uniform Arguments { uint n; float divisor; };

shared float low_tree[GROUP_SIZE];
shared float sum_tree[GROUP_SIZE];

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint row = gl_WorkGroupID.y * n;

  float low = lows[row];
  float sum = 0.0;
  for (uint i = gl_GlobalInvocationID.x; i < n; i += gl_NumWorkGroups.x * GROUP_SIZE) {
    low = min(low, lows[row + i]);
    sum += sums[row + i];
  }
  low_tree[t] = low;
  sum_tree[t] = sum;

  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    barrier();
    if (t < stride) {
      low_tree[t] = min(low_tree[t], low_tree[t + stride]);
      sum_tree[t] += sum_tree[t + stride];
    }
  }

  if (t == 0) {
    const uint place = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    best[place] = low_tree[0];
    mean[place] = sum_tree[0] / divisor;
  }
}
