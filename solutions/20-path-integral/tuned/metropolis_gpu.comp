#version 450
#extension GL_EXT_control_flow_attributes : require
// The lesson's sweeps, shaped for a GPU. They hardly touch memory, so the only way to go faster is
// to spend fewer instructions on a move. An invocation keeps its two sites in registers, and the
// change in the action takes no division. Most of what is left is Philox.
//
// The host defines THREADS, the size of a workgroup, which is half the number of sites.

layout(local_size_x = THREADS) in;

layout(std430, binding = 0) restrict buffer Paths { vec2 paths[]; };
layout(std430, binding = 1) restrict buffer Accepted { uint accepted[]; };
layout(push_constant) uniform Arguments {
  uint first_sweep;
  uint sweeps;
  uint key0;
  uint key1;
  float spacing;
  float coupling;
  float reach;
};

shared float shown[2][THREADS];

const uint MULTIPLIER0 = 0xD2511F53u;
const uint MULTIPLIER1 = 0xCD9E8D57u;
const uint KEY_STEP0 = 0x9E3779B9u;
const uint KEY_STEP1 = 0xBB67AE85u;

// Philox4x32-10, from lesson 15.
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

// From 0 up to 1, but never 1.
float fraction(uint word) { return float(word >> 8) * (1.0 / 16777216); }

// The local action at `moved` less that at x, with the factor (moved - x) taken out of each term.
// `stiffness` is 1 / spacing, and `around` is the sum of the two neighbours.
float change_of(float x, float moved, float around, float stiffness, float square_factor,
                float fourth_factor) {
  const float factor = square_factor + fourth_factor * (moved * moved + x * x);
  return (moved - x) * ((moved + x) * factor - stiffness * around);
}

void main() {
  const uint chain = gl_WorkGroupID.x;
  const uint t = gl_LocalInvocationID.x;
  const uvec2 key = uvec2(key0, key1);

  const float stiffness = 1.0 / spacing;
  const float square_factor = stiffness + spacing / 2;
  const float fourth_factor = spacing * coupling;

  // Each site has one neighbour in this invocation. The even site's other one belongs to the
  // invocation before, and the odd site's to the invocation after.
  const vec2 pair = paths[chain * THREADS + t];
  float own[2] = {pair.x, pair.y};
  const uint other[2] = {t == 0 ? THREADS - 1 : t - 1, t + 1 == THREADS ? 0 : t + 1};

  uint count = 0;
  for (uint sweep = first_sweep; sweep < first_sweep + sweeps; ++sweep) {
    const uvec4 words = philox(uvec4(sweep, t, chain, 0), key);

    [[unroll]] for (uint odd = 0; odd < 2; ++odd) {
      // Show the site that stands still. Even and odd sites have a row each, so there is no bank
      // conflict, and a row is not written again until another barrier has passed.
      shown[odd][t] = own[1 - odd];
      barrier();
      const float around = own[1 - odd] + shown[odd][other[odd]];

      const float u = fraction(odd == 0 ? words.x : words.z);
      const float v = fraction(odd == 0 ? words.y : words.w);
      const float x = own[odd];
      const float moved = x + reach * (2 * u - 1);
      const float change = change_of(x, moved, around, stiffness, square_factor, fourth_factor);

      const bool passes = v < exp(-change);
      own[odd] = passes ? moved : x;
      count += passes ? 1 : 0;
    }
  }

  paths[chain * THREADS + t] = vec2(own[0], own[1]);
  accepted[chain * THREADS + t] += count;
}
