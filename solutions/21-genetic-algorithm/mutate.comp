#version 450
// Each invocation mutates one individual in place: each gene has the chance `rate` of moving by up
// to `reach` either way. Gene g of individual i is genes[g * n + i].

layout(local_size_x_id = 0) in;

layout(std430, binding = 0) buffer Genes { float genes[]; };
layout(std430, binding = 1) buffer States { uvec4 states[]; };
layout(push_constant) uniform Arguments { uint n; uint gene_count; float rate; float reach; };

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

// From 0 up to 1, but never 1.
float fraction(uint word) { return float(word >> 8) * (1.0 / 16777216); }

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i >= n) return;

  uvec4 state = states[i];
  for (uint g = 0; g < gene_count; ++g) {
    // Both are drawn whatever happens, so that every invocation does the same work.
    const float chance = fraction(draw(state));
    const float u = fraction(draw(state));
    if (chance < rate) genes[g * n + i] += reach * (2 * u - 1);
  }
  states[i] = state;
}
