#version 450
// Puts the last generation back as the lesson stores it, with a row for each gene. The host defines
// GROUP_SIZE, and GENES, the length of a chromosome.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Quads { vec4 quads[]; };
layout(std430, binding = 1) restrict buffer Genes { float genes[]; };
layout(push_constant) uniform Arguments { uint n; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i >= n) return;

  for (uint g = 0; g < GENES; g += 4) {
    const vec4 quad = quads[g / 4 * n + i];
    genes[g * n + i] = quad.x;
    if (g + 1 < GENES) genes[(g + 1) * n + i] = quad.y;
    if (g + 2 < GENES) genes[(g + 2) * n + i] = quad.z;
    if (g + 3 < GENES) genes[(g + 3) * n + i] = quad.w;
  }
}
