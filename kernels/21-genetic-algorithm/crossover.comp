#version 450
// Each invocation makes one child, and tosses a coin for which parent gives each gene.
// Gene g of individual i is at g * n + i, in both `genes` and `children`.

layout(local_size_x_id = 0) in;

layout(std430, binding = 0) readonly buffer Genes { float genes[]; };
layout(std430, binding = 1) readonly buffer Parents { uint parents[]; };
layout(std430, binding = 2) buffer States { uvec4 states[]; };
layout(std430, binding = 3) buffer Children { float children[]; };
layout(push_constant) uniform Arguments { uint n; uint gene_count; };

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

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i >= n) return;

  const uint mother = parents[i];
  const uint father = parents[n + i];
  // TODO: draw once for each gene. If the word is below 0x80000000u, the child gets the mother's
  //       gene, and otherwise the father's.
  // TODO: leave the generator ready for the next kernel.
}
