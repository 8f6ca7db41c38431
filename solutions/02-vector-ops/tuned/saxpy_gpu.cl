// saxpy shaped for a GPU. Each element moves 12 bytes for two operations, so memory sets the pace,
// and all that a kernel can do is to keep many bytes on their way at once.
__kernel void saxpy_gpu(__global const float* restrict x, __global float* restrict y, float a,
                        uint n) {
  // A float4 moves 16 bytes in one instruction. It must start at a multiple of 16 bytes, as every
  // buffer does.
  __global const float4* x4 = (__global const float4*)x;
  __global float4* y4 = (__global float4*)y;
  const uint id = get_global_id(0);

  // Stepping by the size of the whole launch covers any n, and keeps neighbouring work-items on
  // neighbouring addresses, which the memory system serves together.
  for (uint v = id; v < n / 4; v += get_global_size(0)) y4[v] += a * x4[v];

  // Up to three elements are left after the last whole vector.
  if (id < n % 4) y[n - 1 - id] += a * x[n - 1 - id];
}
