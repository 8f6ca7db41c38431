#version 450
// Each invocation throws darts with a generator of its own, and counts its hits.

layout(local_size_x_id = 0) in;

layout(std430, binding = 0) buffer States { uvec4 states[]; };
layout(std430, binding = 1) buffer Hits { uint hits[]; };
layout(push_constant) uniform Arguments { uint threads; uint darts; };

// The word that follows z in a Tausworthe generator.
uint tausworthe(uint z, int s1, int s2, int s3, uint mask) {
  return ((z & mask) << s3) ^ (((z << s1) ^ z) >> s2);
}

// Advances the caller's state, and returns 32 random bits.
uint draw(inout uvec4 state) {
  // TODO: advance x, y and z by one Tausworthe step each, with these values of s1, s2, s3 and mask:
  //         x: 13, 19, 12, 0xFFFFFFFEu
  //         y: 2, 25, 4, 0xFFFFFFF8u
  //         z: 3, 11, 17, 0xFFFFFFF0u
  // TODO: advance w by the LCG: multiply by 1664525u and add 1013904223u.
  // TODO: return the exclusive or of the four new words.
  return 0u;
}

// Whether the dart made of two random words lands in the quarter circle of radius 2^15.
bool is_hit(uint first, uint second) {
  const uint x = (first >> 17) | 1u;
  const uint y = (second >> 17) | 1u;
  return x * x + y * y < (1u << 30);
}

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i >= threads) return;

  // TODO: copy this invocation's state into a variable.
  // TODO: throw `darts` darts of two draws each, and store the number of hits in hits[i].
  // TODO: store the state back, for the next launch.
}
