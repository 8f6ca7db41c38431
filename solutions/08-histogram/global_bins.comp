#version 450
// Counts how often each value occurs, one value for each invocation. The host has zeroed `bins`.

// The host defines GROUP_SIZE.
layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Values { uint values[]; };
layout(std430, binding = 1) buffer Bins { uint bins[]; };
layout(push_constant) uniform Arguments { uint n; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  // Any number of invocations may hold the same value, so the addition must be atomic.
  if (i < n) atomicAdd(bins[values[i]], 1u);
}
