#version 450
// Each invocation throws pairs of darts, and counts its hits. No state is loaded or stored.

layout(local_size_x_id = 0) in;

layout(std430, binding = 0) buffer Hits { uint hits[]; };
layout(push_constant) uniform Arguments { uint threads; uint pairs; uint key0; uint key1; };

const uint MULTIPLIER0 = 0xD2511F53u;
const uint MULTIPLIER1 = 0xCD9E8D57u;
const uint KEY_STEP0 = 0x9E3779B9u;
const uint KEY_STEP1 = 0xBB67AE85u;

// Philox4x32-10: four random words that depend only on the counter and the key.
uvec4 philox(uvec4 counter, uvec2 key) {
  // TODO: copy your ten rounds from step 2.
  return counter;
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

  const uvec2 key = uvec2(key0, key1);
  // TODO: for each pair from 0 to pairs - 1, scramble the counter (pair, i, 0, 0). Words x and y
  //       are one dart, and z and w another.
  // TODO: store the number of hits in hits[i].
}
