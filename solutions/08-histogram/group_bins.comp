#version 450
// Counts how often each value occurs. Each workgroup counts CHUNK values in bins of its own, and
// then adds those to `bins`, which the host has zeroed.

// The host defines GROUP_SIZE, BINS and CHUNK. BINS is larger than GROUP_SIZE.
layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Values { uint values[]; };
layout(std430, binding = 1) buffer Bins { uint bins[]; };
layout(push_constant) uniform Arguments { uint n; };

shared uint counts[BINS];

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint first = gl_WorkGroupID.x * CHUNK;

  // Shared memory starts with whatever was left in it.
  for (uint bin = t; bin < BINS; bin += GROUP_SIZE) counts[bin] = 0;
  barrier();

  // In each round, neighbouring invocations read neighbouring values.
  for (uint i = first + t; i < first + CHUNK; i += GROUP_SIZE) {
    if (i < n) atomicAdd(counts[values[i]], 1u);
  }
  barrier();

  // Other workgroups are adding to the same bins.
  for (uint bin = t; bin < BINS; bin += GROUP_SIZE) atomicAdd(bins[bin], counts[bin]);
}
