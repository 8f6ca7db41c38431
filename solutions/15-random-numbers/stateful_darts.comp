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
  state.x = tausworthe(state.x, 13, 19, 12, 0xFFFFFFFEu);
  state.y = tausworthe(state.y, 2, 25, 4, 0xFFFFFFF8u);
  state.z = tausworthe(state.z, 3, 11, 17, 0xFFFFFFF0u);
  state.w = 1664525u * state.w + 1013904223u;
  return state.x ^ state.y ^ state.z ^ state.w;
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

  // In a variable, the state stays in registers for the whole loop.
  uvec4 state = states[i];
  uint count = 0;
  for (uint dart = 0; dart < darts; ++dart) {
    const uint first = draw(state);
    const uint second = draw(state);
    if (is_hit(first, second)) ++count;
  }
  hits[i] = count;
  states[i] = state;  // The next launch carries on from here.
}
