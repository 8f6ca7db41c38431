// Puts the last generation back as the lesson stores it, with a row for each gene. The host defines
// GROUP_SIZE, and GENES, the length of a chromosome.

__kernel void unpack_gpu(__global const float4* restrict quads, __global float* restrict genes,
                         uint n) {
  const uint i = get_global_id(0);
  if (i >= n) return;

  for (uint g = 0; g < GENES; g += 4) {
    const float4 quad = quads[g / 4 * n + i];
    genes[g * n + i] = quad.x;
    if (g + 1 < GENES) genes[(g + 1) * n + i] = quad.y;
    if (g + 2 < GENES) genes[(g + 2) * n + i] = quad.z;
    if (g + 3 < GENES) genes[(g + 3) * n + i] = quad.w;
  }
}
