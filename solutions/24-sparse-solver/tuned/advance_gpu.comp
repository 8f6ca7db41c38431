#version 450
// The second half of an iteration, shaped for a GPU. Every workgroup finishes p . q for itself, as
// multiply_gpu explains. It then moves x and r, and makes the first pass of the new r . r.
//
// rr[k] is r . r at the start of iteration k. The host defines GROUP_SIZE, a power of two.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer P { float p[]; };
layout(std430, binding = 1) readonly buffer Q { float q[]; };
layout(std430, binding = 2) readonly buffer Rr { float rr[]; };
layout(std430, binding = 3) readonly buffer PqTotals { float pq_totals[]; };
layout(std430, binding = 4) restrict buffer X { float x[]; };
layout(std430, binding = 5) restrict buffer R { float r[]; };
layout(std430, binding = 6) restrict buffer RrTotals { float rr_totals[]; };
layout(push_constant) uniform Arguments { uint n; uint iteration; };

shared float trees[2][GROUP_SIZE];

// Gives every invocation the sum of all their values. Each call needs a `tree` of its own.
float group_sum(float value, uint tree) {
  const uint t = gl_LocalInvocationID.x;
  trees[tree][t] = value;
  barrier();
  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) trees[tree][t] += trees[tree][t + stride];
    barrier();
  }
  return trees[tree][0];
}

void main() {
  const uint t = gl_LocalInvocationID.x;

  float part = 0.0;
  for (uint k = t; k < gl_NumWorkGroups.x; k += GROUP_SIZE) part += pq_totals[k];
  const float pq = group_sum(part, 0);
  const float alpha = pq > 0.0 ? rr[iteration] / pq : 0.0;

  float terms = 0.0;
  for (uint i = gl_GlobalInvocationID.x; i < n; i += gl_NumWorkGroups.x * GROUP_SIZE) {
    const float residual = r[i] - alpha * q[i];
    x[i] += alpha * p[i];
    r[i] = residual;
    terms += residual * residual;
  }

  const float sum = group_sum(terms, 1);
  if (t == 0) rr_totals[gl_WorkGroupID.x] = sum;
}
