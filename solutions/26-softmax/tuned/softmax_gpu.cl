// Softmax shaped for a GPU. A work-group holds its whole row in registers, so each score is read
// once, has one exponential, and is written once: the traffic of a copy.
//
// The host defines GROUP_SIZE, a multiple of 16, and VECTORS. A row is a whole number of float4s,
// and at most GROUP_SIZE * VECTORS of them.

float combine(float a, float b, bool wants_max) { return wants_max ? fmax(a, b) : a + b; }

// A tree of two wide levels has two barriers, where the lesson's has nine. Each level has an array
// of its own, so the next call's first barrier is enough to protect this call's last reads.
float reduce(float value, bool wants_max, __local float* values, __local float* parts) {
  const uint t = get_local_id(0);
  values[t] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (t < 16) {
    for (uint i = 1; i < GROUP_SIZE / 16; ++i)
      value = combine(value, values[t + 16 * i], wants_max);
    parts[t] = value;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  float result = parts[0];
  for (uint i = 1; i < 16; ++i) result = combine(result, parts[i], wants_max);
  return result;
}

__kernel void softmax_gpu(__global const float4* restrict x, __global float4* restrict y,
                          uint vectors) {
  __local float values[GROUP_SIZE];
  __local float parts[16];
  const uint t = get_local_id(0);
  const uint first = get_group_id(0) * vectors;

  // All the loads come before the first use of any, so that they are in flight together.
  float4 own[VECTORS];
#pragma unroll
  for (uint i = 0; i < VECTORS; ++i) {
    const uint v = t + i * GROUP_SIZE;
    own[i] = v < vectors ? x[first + v] : (float4)(-INFINITY);
  }

  float largest = -FLT_MAX;
#pragma unroll
  for (uint i = 0; i < VECTORS; ++i) {
    largest = fmax(largest, fmax(fmax(own[i].x, own[i].y), fmax(own[i].z, own[i].w)));
  }
  largest = reduce(largest, true, values, parts);

  float sum = 0.0f;
#pragma unroll
  for (uint i = 0; i < VECTORS; ++i) {
    own[i] = exp(own[i] - largest);
    sum += (own[i].x + own[i].y) + (own[i].z + own[i].w);
  }
  sum = reduce(sum, false, values, parts);

  const float factor = sum == 0.0f ? 0.0f : 1.0f / sum;
#pragma unroll
  for (uint i = 0; i < VECTORS; ++i) {
    const uint v = t + i * GROUP_SIZE;
    if (v < vectors) y[first + v] = own[i] * factor;
  }
}
