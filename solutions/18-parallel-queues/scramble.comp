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
  uint carry;
  const uint low = uaddCarry(first_low, i, carry);
  const uint high = first_high + carry;
  const uint mixed = (x[i] ^ low) * 0x85EBCA6Bu;
  y[i] = (mixed ^ (mixed >> 15)) + high;
}
