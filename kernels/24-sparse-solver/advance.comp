#version 450
// Moves x along p and updates the residual r, and makes the first pass of the new r . r.
// rr and pq hold one number each, which earlier launches left on the device.
// The host defines GROUP_SIZE, the workgroup size, as a power of two.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer P { float p[]; };
layout(std430, binding = 1) readonly buffer Q { float q[]; };
layout(std430, binding = 2) readonly buffer Rr { float rr[]; };
layout(std430, binding = 3) readonly buffer Pq { float pq[]; };
layout(std430, binding = 4) buffer X { float x[]; };
layout(std430, binding = 5) buffer R { float r[]; };
layout(std430, binding = 6) buffer Totals { float totals[]; };
layout(push_constant) uniform Arguments { uint n; };

shared float partial[GROUP_SIZE];

void main() {
  const uint i = gl_GlobalInvocationID.x;
  const uint t = gl_LocalInvocationID.x;
  const uint group = gl_WorkGroupID.x;

  // TODO: alpha is rr[0] / pq[0], or 0 unless pq[0] is positive.

  // TODO: if element i exists, add alpha * p[i] to x[i], and take alpha * q[i] from r[i].

  // TODO: add up the squares of the new r over the workgroup, and store that in totals[group].
}
