#version 450
#extension GL_EXT_control_flow_attributes : require
// A whole generation in one launch, shaped for a GPU. An invocation takes its child through
// selection, crossover, mutation and evaluation in registers, so each gene is written once and
// never read back.
//
// Parents are scattered, and a scattered load costs a whole sector however little of it is used. So
// genes are stored in fours: genes 4q to 4q + 3 of individual i are quads[q * n + i]. Two loads
// then bring what took four. `costs` has a row of n for each generation.
//
// The host defines GROUP_SIZE, and GENES, the length of a chromosome.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Quads { vec4 quads[]; };
layout(std430, binding = 1) restrict buffer Children { vec4 children[]; };
layout(std430, binding = 2) restrict buffer Costs { float costs[]; };
layout(std430, binding = 3) restrict buffer States { uvec4 states[]; };
layout(push_constant) uniform Arguments {
  uint n;
  uint generation;
  uint rivals;
  float rate;
  float reach;
  float ripple;
};

const uint QUADS = (GENES + 3) / 4;
const uint COIN_WORDS = (GENES + 31) / 32;

// The generator from lesson 15.
uint tausworthe(uint z, int s1, int s2, int s3, uint mask) {
  return ((z & mask) << s3) ^ (((z << s1) ^ z) >> s2);
}

// Advances the caller's state, and returns 32 random bits.
uint draw(inout uvec4 state) {
  state.x = tausworthe(state.x, 13, 19, 12, 0xFFFFFFFEu);
  state.y = tausworthe(state.y, 2, 25, 4, 0xFFFFFFF8u);
  state.z = tausworthe(state.z, 3, 11, 17, 0xFFFFFFF0u);
  state.w = 1664525u * state.w + 1013904223u;
  return state.x ^ state.y ^ state.z ^ state.w;
}

// A random number from 0 to n - 1: the high half of a random word times n.
uint pick(inout uvec4 state) {
  uint high, low;
  umulExtended(draw(state), n, high, low);
  return high;
}

// From 0 up to 1, but never 1.
float fraction(uint word) { return float(word >> 8) * (1.0 / 16777216); }

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i >= n) return;
  uvec4 state = states[i];

  // The winner's cost is kept, so no load has to wait for a comparison.
  uint parents[2];
  [[unroll]] for (uint parent = 0; parent < 2; ++parent) {
    uint winner = pick(state);
    float lowest = costs[generation * n + winner];
    for (uint k = 1; k < rivals; ++k) {
      const uint rival = pick(state);
      const float cost = costs[generation * n + rival];
      winner = cost < lowest ? rival : winner;
      lowest = min(cost, lowest);
    }
    parents[parent] = winner;
  }

  // The lesson tosses every coin before it mutates any gene. To draw the same numbers, toss them
  // now and keep a bit for each: 1 means the father.
  uint coins[COIN_WORDS];
  for (uint word = 0; word < COIN_WORDS; ++word) {
    uint bits = 0;
    for (uint bit = 0; bit < 32 && 32 * word + bit < GENES; ++bit) {
      bits |= (draw(state) >> 31) << bit;
    }
    coins[word] = bits;
  }

  float total = 0.0;
  for (uint word = 0; word < COIN_WORDS; ++word) {
    uint bits = coins[word];
    for (uint q = 8 * word; q < 8 * word + 8 && q < QUADS; ++q) {
      const vec4 mother = quads[q * n + parents[0]];
      const vec4 father = quads[q * n + parents[1]];
      float child[4] = {(bits & 1) == 0 ? mother.x : father.x,
                        (bits & 2) == 0 ? mother.y : father.y,
                        (bits & 4) == 0 ? mother.z : father.z,
                        (bits & 8) == 0 ? mother.w : father.w};
      bits >>= 4;

      [[unroll]] for (uint k = 0; k < 4; ++k) {
        // The last quad may be padded.
        if (GENES % 4 != 0 && 4 * q + k >= GENES) continue;
        const float chance = fraction(draw(state));
        const float u = fraction(draw(state));
        if (chance < rate) child[k] += reach * (2 * u - 1);
        const float off = child[k] - round(child[k]);
        total += child[k] * child[k] + ripple * off * off;
      }
      children[q * n + i] = vec4(child[0], child[1], child[2], child[3]);
    }
  }

  costs[(generation + 1) * n + i] = total;
  states[i] = state;
}
