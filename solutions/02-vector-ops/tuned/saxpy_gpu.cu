// saxpy shaped for a GPU. Each element moves 12 bytes for two operations, so memory sets the pace,
// and all that a kernel can do is to keep many bytes on their way at once. __restrict__ promises
// that x and y do not overlap, so a load from x need not wait for a store to y.
__global__ void saxpy_gpu(const float* __restrict__ x, float* __restrict__ y, float a, unsigned n) {
  // A float4 moves 16 bytes in one instruction. It must start at a multiple of 16 bytes, as every
  // buffer does.
  const float4* x4 = reinterpret_cast<const float4*>(x);
  float4* y4 = reinterpret_cast<float4*>(y);
  const unsigned id = blockIdx.x * blockDim.x + threadIdx.x;

  // Stepping by the size of the whole launch covers any n, and keeps neighbouring threads on
  // neighbouring addresses, which the memory system serves together.
  for (unsigned v = id; v < n / 4; v += gridDim.x * blockDim.x) {
    const float4 p = x4[v];
    const float4 q = y4[v];
    y4[v] = make_float4(a * p.x + q.x, a * p.y + q.y, a * p.z + q.z, a * p.w + q.w);
  }

  // Up to three elements are left after the last whole vector.
  if (id < n % 4) y[n - 1 - id] += a * x[n - 1 - id];
}
