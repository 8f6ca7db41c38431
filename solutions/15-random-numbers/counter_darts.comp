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
  for (int turn = 0; turn < 10; ++turn) {
    uint high0, low0, high1, low1;
    umulExtended(MULTIPLIER0, counter.x, high0, low0);
    umulExtended(MULTIPLIER1, counter.z, high1, low1);
    counter = uvec4(high1 ^ counter.y ^ key.x, low1, high0 ^ counter.w ^ key.y, low0);
    key.x += KEY_STEP0;
    key.y += KEY_STEP1;
  }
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
  uint count = 0;
  for (uint pair = 0; pair < pairs; ++pair) {
    // No other call in the launch has this counter.
    const uvec4 words = philox(uvec4(pair, i, 0, 0), key);
    if (is_hit(words.x, words.y)) ++count;
    if (is_hit(words.z, words.w)) ++count;
  }
  hits[i] = count;
}
