// Puts the founders' genes in fours, as breed_gpu wants them, and works out their costs on the way.
// The host defines GROUP_SIZE, and GENES, the length of a chromosome.

__kernel void pack_gpu(__global const float* restrict genes, __global float4* restrict quads,
                       __global float* restrict costs, uint n, float ripple) {
  const uint i = get_global_id(0);
  if (i >= n) return;

  float total = 0.0f;
  for (uint q = 0; 4 * q < GENES; ++q) {
    float x[4];
#pragma unroll
    for (uint k = 0; k < 4; ++k) {
      // The last quad is padded with zeros, which cost nothing.
      x[k] = 4 * q + k < GENES ? genes[(4 * q + k) * n + i] : 0.0f;
      const float off = x[k] - rint(x[k]);
      total += x[k] * x[k] + ripple * off * off;
    }
    quads[q * n + i] = (float4)(x[0], x[1], x[2], x[3]);
  }
  costs[i] = total;
}
