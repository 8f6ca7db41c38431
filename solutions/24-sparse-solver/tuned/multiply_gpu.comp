#version 450
// The first half of an iteration, shaped for a GPU: p = r + beta p, then q = A p, and the first
// pass of p . q.
//
// The lesson finishes each dot product in launches of its own, which leave most of a GPU idle. Here
// there are only enough workgroups to fill it, and each takes many rows. So few totals are left
// that every workgroup can add them all up for itself, and all get the same sum.
//
// rr[k] is r . r at the start of iteration k. The host defines GROUP_SIZE, a multiple of 16.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer RowOffsets { uint row_offsets[]; };
layout(std430, binding = 1) readonly buffer Columns { uint columns[]; };
layout(std430, binding = 2) readonly buffer Values { float values[]; };
layout(std430, binding = 3) readonly buffer R { float r[]; };
layout(std430, binding = 4) readonly buffer OldP { float old_p[]; };
layout(std430, binding = 5) readonly buffer RrTotals { float rr_totals[]; };
layout(std430, binding = 6) restrict buffer Rr { float rr[]; };
layout(std430, binding = 7) restrict buffer P { float p[]; };
layout(std430, binding = 8) restrict buffer Q { float q[]; };
layout(std430, binding = 9) restrict buffer PqTotals { float pq_totals[]; };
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
  for (uint k = t; k < gl_NumWorkGroups.x; k += GROUP_SIZE) part += rr_totals[k];
  const float new_rr = group_sum(part);
  const float old_rr = rr[iteration - 1];
  const float beta = old_rr > 0.0 ? new_rr / old_rr : 0.0;
  if (gl_WorkGroupID.x == 0 && t == 0) rr[iteration] = new_rr;

  float products = 0.0;
  for (uint row = gl_GlobalInvocationID.x; row < n; row += gl_NumWorkGroups.x * GROUP_SIZE) {
    // Another workgroup may not have stored its part of p yet, so work out each element that is
    // needed.
    float total = 0.0;
    const uint end = row_offsets[row + 1];
    for (uint k = row_offsets[row]; k < end; ++k) {
      const uint column = columns[k];
      total += values[k] * (r[column] + beta * old_p[column]);
    }
    const float direction = r[row] + beta * old_p[row];
    p[row] = direction;
    q[row] = total;
    products += direction * total;
  }

  const float sum = group_sum(products);
  if (t == 0) pq_totals[gl_WorkGroupID.x] = sum;
}
