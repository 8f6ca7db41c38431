// x = 0, r = p = b and the parts of r . r, in one trip through memory, with the bands of
// advance_cpu.
__kernel void start_cpu(__global const float* restrict b, __global float* restrict x,
                        __global float* restrict r, __global float* restrict p,
                        __global float* restrict rr_parts, uint n) {
  const size_t band = get_global_id(0);
  const size_t bands = get_global_size(0);
  const size_t vectors = n / 16;
  float16 squares = 0.0f;
  for (size_t v = band * vectors / bands; v < (band + 1) * vectors / bands; ++v) {
    const float16 residual = ((__global const float16*)b)[v];
    ((__global float16*)x)[v] = 0.0f;
    ((__global float16*)r)[v] = residual;
    ((__global float16*)p)[v] = residual;
    squares += residual * residual;
  }
  const float8 eight = squares.lo + squares.hi;
  const float4 four = eight.lo + eight.hi;
  float total = four.x + four.y + four.z + four.w;
  for (size_t i = band + 1 == bands ? vectors * 16 : n; i < n; ++i) {
    x[i] = 0.0f;
    r[i] = p[i] = b[i];
    total += b[i] * b[i];
  }
  rr_parts[band] = total;
}
