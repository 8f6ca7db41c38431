// A sum or a dot product shaped for a processor. A CPU driver hands whole work-groups to its cores,
// and a tree within one core only adds work. So each group is one work-item, which runs straight
// through CHUNK elements with no local memory and no barrier.
//
// The host defines CHUNK, a multiple of 64, and PRODUCTS: 1 to add up x * y, or 0 to add up x and
// never read y.
__kernel void reduce_cpu(__global const float* restrict x, __global const float* restrict y,
                         __global float* restrict totals, uint n) {
  const size_t first = get_global_id(0) * CHUNK;
  const size_t count = min((size_t)CHUNK, n - first);

  // A float16 is one cache line and one AVX-512 register; narrower processors split it. It must
  // start at a multiple of 64 bytes, as buffers do, and so every chunk.
  __global const float16* x16 = (__global const float16*)(x + first);
  __global const float16* y16 = (__global const float16*)(y + first);

  // An addition takes a few cycles, and the next one to the same sum must wait for it. Four
  // separate sums keep four under way.
  float16 a = 0.0f, b = 0.0f, c = 0.0f, d = 0.0f;
  for (size_t v = 0; v < count / 64 * 4; v += 4) {
    a += PRODUCTS ? x16[v] * y16[v] : x16[v];
    b += PRODUCTS ? x16[v + 1] * y16[v + 1] : x16[v + 1];
    c += PRODUCTS ? x16[v + 2] * y16[v + 2] : x16[v + 2];
    d += PRODUCTS ? x16[v + 3] * y16[v + 3] : x16[v + 3];
  }

  // The lesson's tree, within a register: add the upper half to the lower half.
  const float16 sixteen = (a + b) + (c + d);
  const float8 eight = sixteen.lo + sixteen.hi;
  const float4 four = eight.lo + eight.hi;
  const float2 two = four.lo + four.hi;
  float total = two.lo + two.hi;

  // The last chunk may end with up to 63 elements more.
  for (size_t i = first + count / 64 * 64; i < first + count; ++i) {
    total += PRODUCTS ? x[i] * y[i] : x[i];
  }
  totals[get_global_id(0)] = total;
}
