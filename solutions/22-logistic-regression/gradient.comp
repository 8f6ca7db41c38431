#version 450
// The first pass of the gradient. The workgroup (chunk, j) adds up errors[i] * x[j * n + i] over
// one chunk of GROUP_SIZE * ITEMS samples.
// The host defines ITEMS, and GROUP_SIZE as a power of two.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer X { float x[]; };
layout(std430, binding = 1) readonly buffer Errors { float errors[]; };
layout(std430, binding = 2) buffer Partials { float partials[]; };
layout(push_constant) uniform Arguments { uint n; };

shared float partial[GROUP_SIZE];

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint chunk = gl_WorkGroupID.x;
  const uint chunks = gl_NumWorkGroups.x;
  const uint j = gl_WorkGroupID.y;
  const uint first = chunk * GROUP_SIZE * ITEMS;

  // An invocation's samples are GROUP_SIZE apart, so that in each round the workgroup reads one
  // unbroken run of memory.
  float total = 0.0;
  for (uint item = 0; item < ITEMS; ++item) {
    const uint i = first + item * GROUP_SIZE + t;
    if (i < n) total += errors[i] * x[j * n + i];
  }

  partial[t] = total;
  barrier();
  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    barrier();
  }
  if (t == 0) partials[j * chunks + chunk] = partial[0];
}
