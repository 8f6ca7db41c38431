#version 450
// Counts how often each value occurs, one value for each invocation. The host has zeroed `bins`.

// The host defines GROUP_SIZE.
layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Values { uint values[]; };
layout(std430, binding = 1) buffer Bins { uint bins[]; };
layout(push_constant) uniform Arguments { uint n; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  // TODO: if there is a value i, add 1 to its bin. Other invocations may want that bin at once.
}
