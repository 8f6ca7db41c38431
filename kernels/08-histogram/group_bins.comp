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

  // TODO: set all of `counts` to zero, sharing the work among the invocations.

  // In each round, neighbouring invocations read neighbouring values.
  for (uint i = first + t; i < first + CHUNK; i += GROUP_SIZE) {
    // TODO: if there is a value i, count it in `counts`.
  }

  // TODO: add each of `counts` to the same element of `bins`.
  // TODO: put a barrier wherever one stage needs the one before it to have finished.
}
