#version 450
// Replaces each sample by half of itself and a quarter of each neighbour.
// Beyond the ends are zeros. The host defines GROUP_SIZE from launch.toml.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Signal { float signal[]; };
layout(std430, binding = 1) buffer Softened { float softened[]; };
layout(push_constant) uniform Arguments { uint n; };

// Just what a workgroup uses, since what it declares is kept from every other workgroup.
shared float tile[GROUP_SIZE + 2];

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint i = gl_GlobalInvocationID.x;

  tile[t + 1] = i < n ? signal[i] : 0.0;
  if (t == 0) tile[0] = i > 0 ? signal[i - 1] : 0.0;
  if (t == GROUP_SIZE - 1) tile[t + 2] = i + 1 < n ? signal[i + 1] : 0.0;
  barrier();

  if (i < n) softened[i] = 0.25 * tile[t] + 0.5 * tile[t + 1] + 0.25 * tile[t + 2];
}
