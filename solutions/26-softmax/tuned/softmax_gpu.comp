#version 450
#extension GL_EXT_control_flow_attributes : require
// Softmax shaped for a GPU. A workgroup holds its whole row in registers, so each score is read
// once, has one exponential, and is written once: the traffic of a copy.
//
// The host defines GROUP_SIZE, a multiple of 16, and VECTORS. A row is a whole number of float4s,
// and at most GROUP_SIZE * VECTORS of them.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) restrict readonly buffer X { vec4 x[]; };
layout(std430, binding = 1) restrict buffer Y { vec4 y[]; };
layout(push_constant) uniform Arguments { uint vectors; };

shared float values[GROUP_SIZE];
shared float parts[16];

const float FLT_MAX = 3.402823466e38;
#define INFINITY uintBitsToFloat(0x7f800000u)

float combine(float a, float b, bool wants_max) { return wants_max ? max(a, b) : a + b; }

// A tree of two wide levels has two barriers, where the lesson's has nine. Each level has an array
// of its own, so the next call's first barrier is enough to protect this call's last reads.
float reduce(float value, bool wants_max) {
  const uint t = gl_LocalInvocationID.x;
  values[t] = value;
  barrier();
  if (t < 16) {
    for (uint i = 1; i < GROUP_SIZE / 16; ++i)
      value = combine(value, values[t + 16 * i], wants_max);
    parts[t] = value;
  }
  barrier();
  float result = parts[0];
  for (uint i = 1; i < 16; ++i) result = combine(result, parts[i], wants_max);
  return result;
}

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint first = gl_WorkGroupID.x * vectors;

  // All the loads come before the first use of any, so that they are in flight together.
  vec4 own[VECTORS];
  [[unroll]] for (uint i = 0; i < VECTORS; ++i) {
    const uint v = t + i * GROUP_SIZE;
    own[i] = v < vectors ? x[first + v] : vec4(-INFINITY);
  }

  float largest = -FLT_MAX;
  [[unroll]] for (uint i = 0; i < VECTORS; ++i) {
    largest = max(largest, max(max(own[i].x, own[i].y), max(own[i].z, own[i].w)));
  }
  largest = reduce(largest, true);

  float sum = 0.0;
  [[unroll]] for (uint i = 0; i < VECTORS; ++i) {
    own[i] = exp(own[i] - largest);
    sum += (own[i].x + own[i].y) + (own[i].z + own[i].w);
  }
  sum = reduce(sum, false);

  const float factor = sum == 0.0 ? 0.0 : 1.0 / sum;
  [[unroll]] for (uint i = 0; i < VECTORS; ++i) {
    const uint v = t + i * GROUP_SIZE;
    if (v < vectors) y[first + v] = own[i] * factor;
  }
}
