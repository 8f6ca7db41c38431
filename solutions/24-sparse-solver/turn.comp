#version 450
// Chooses the next direction: p = r + beta p.
// old_rr and new_rr hold one number each: r . r before and after the last advance.

layout(local_size_x_id = 0) in;

layout(std430, binding = 0) readonly buffer R { float r[]; };
layout(std430, binding = 1) readonly buffer OldRr { float old_rr[]; };
layout(std430, binding = 2) readonly buffer NewRr { float new_rr[]; };
layout(std430, binding = 3) buffer P { float p[]; };
layout(push_constant) uniform Arguments { uint n; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i >= n) return;

  const float beta = old_rr[0] > 0.0 ? new_rr[0] / old_rr[0] : 0.0;
  p[i] = r[i] + beta * p[i];
}
