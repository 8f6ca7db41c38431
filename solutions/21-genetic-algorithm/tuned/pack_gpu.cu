// Puts the founders' genes in fours, as breed_gpu wants them, and works out their costs on the way.
// The host defines GROUP_SIZE, and GENES, the length of a chromosome.

__global__ void pack_gpu(const float* __restrict__ genes, float4* __restrict__ quads,
                         float* __restrict__ costs, unsigned n, float ripple) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  float total = 0.0f;
  for (unsigned q = 0; 4 * q < GENES; ++q) {
    float x[4];
#pragma unroll
    for (unsigned k = 0; k < 4; ++k) {
      // The last quad is padded with zeros, which cost nothing.
      x[k] = 4 * q + k < GENES ? genes[(4 * q + k) * n + i] : 0.0f;
      const float off = x[k] - rintf(x[k]);
      total += x[k] * x[k] + ripple * off * off;
    }
    quads[q * n + i] = make_float4(x[0], x[1], x[2], x[3]);
  }
  costs[i] = total;
}
