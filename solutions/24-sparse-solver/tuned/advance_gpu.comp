#version 450
// The second half of an iteration, shaped for a GPU. Every workgroup finishes p . q for itself, as
// multiply_gpu explains. It then moves x and r, and makes the first pass of the new r . r.
//
// rr[k] is r . r at the start of iteration k. The host defines GROUP_SIZE, a multiple of 16.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer P { float p[]; };
layout(std430, binding = 1) readonly buffer Q { float q[]; };
layout(std430, binding = 2) readonly buffer Rr { float rr[]; };
layout(std430, binding = 3) readonly buffer PqTotals { float pq_totals[]; };
layout(std430, binding = 4) restrict buffer X { float x[]; };
layout(std430, binding = 5) restrict buffer R { float r[]; };
layout(std430, binding = 6) restrict buffer RrTotals { float rr_totals[]; };
layout(push_constant) uniform Arguments { uint n; uint iteration; };

const uint COLUMNS = 16;
shared float terms[GROUP_SIZE];
shared float sums[COLUMNS];

// Gives every invocation the sum of all their values. A tree would take nine barriers. This takes
// two: a few invocations each add up a column, and then all add up the columns' sums.
float group_sum(float value) {
  const uint t = gl_LocalInvocationID.x;
  terms[t] = value;
  barrier();
  if (t < COLUMNS) {
    float column = 0.0;
    for (uint k = 0; k < GROUP_SIZE; k += COLUMNS) column += terms[k + t];
    sums[t] = column;
  }
  barrier();
  float total = 0.0;
  for (uint k = 0; k < COLUMNS; ++k) total += sums[k];
  return total;
}

void main() {
  const uint t = gl_LocalInvocationID.x;

  float part = 0.0;
  for (uint k = t; k < gl_NumWorkGroups.x; k += GROUP_SIZE) part += pq_totals[k];
  const float pq = group_sum(part);
  const float alpha = pq > 0.0 ? rr[iteration] / pq : 0.0;

  float products = 0.0;
  for (uint i = gl_GlobalInvocationID.x; i < n; i += gl_NumWorkGroups.x * GROUP_SIZE) {
    const float residual = r[i] - alpha * q[i];
    x[i] += alpha * p[i];
    r[i] = residual;
    products += residual * residual;
  }

  const float sum = group_sum(products);
  if (t == 0) rr_totals[gl_WorkGroupID.x] = sum;
}
