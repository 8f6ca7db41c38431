// saxpy shaped for a processor. A CPU driver hands whole work-groups to its cores, so each group is
// one work-item that runs the loop you would write for that core: straight through CHUNK elements,
// in an order that the prefetcher can follow. The host defines CHUNK, a multiple of 16.
__kernel void saxpy_cpu(__global const float* restrict x, __global float* restrict y, float a,
                        uint n) {
  const size_t first = get_global_id(0) * CHUNK;
  const size_t count = min((size_t)CHUNK, n - first);

  // A float16 is one cache line and one AVX-512 register; narrower processors split it. It must
  // start at a multiple of 64 bytes, as buffers do, and so every chunk.
  __global const float16* x16 = (__global const float16*)(x + first);
  __global float16* y16 = (__global float16*)(y + first);
  for (size_t v = 0; v < count / 16; ++v) y16[v] += a * x16[v];

  // The last chunk may end with up to 15 elements more.
  for (size_t i = first + count / 16 * 16; i < first + count; ++i) y[i] += a * x[i];
}
