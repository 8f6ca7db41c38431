#version 450

layout(local_size_x = 128) in;

layout(std430, binding = 0) readonly buffer X { uint x[]; };
layout(std430, binding = 1) writeonly buffer Y { uint y[]; };
// Not every device has 64-bit integers, so the chunk's first index comes in two halves.
layout(push_constant) uniform Constants {
  uint first_low;
  uint first_high;
  uint count;
};

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i >= count) return;
  // TODO 1: `low` and `high` must be the two halves of the element's index in the whole sequence.
  const uint low = first_low + i;
  const uint high = 0;
  const uint mixed = (x[i] ^ low) * 0x85EBCA6Bu;
  y[i] = (mixed ^ (mixed >> 15)) + high;
}
