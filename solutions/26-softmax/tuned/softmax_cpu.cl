// Softmax shaped for a processor. One work-item takes a whole row, sixteen scores at a time. The
// row stays in the cache after the first pass, so the other passes cost little, and the
// exponentials are what is worth saving: they wait in y for their sum.
//
// Launch work-groups of one work-item, one for each row.

// A row may start at any float.
typedef float16 __attribute__((aligned(4))) Sixteen;

// exp(x) for x <= 0, as a power of two times the series of what is left. The built-in function
// is a call for each vector on some drivers.
float16 exp_of_negative(float16 x) {
  const float16 bounded = x < -88.0f ? -88.0f : x;
  // Adding 1.5 * 2^23 rounds to a whole number, and leaves it in the lowest bits. The 127 makes
  // those bits a float's exponent. At -88 they are zero, and so is the result.
  const float16 shifted = fma(bounded, M_LOG2E_F, 12583039.0f);
  const float16 rest = fma(shifted - 12583039.0f, -M_LN2_F, bounded);
  float16 series = fma(rest, 1.0f / 720, 1.0f / 120);
  series = fma(series, rest, 1.0f / 24);
  series = fma(series, rest, 1.0f / 6);
  series = fma(series, rest, 0.5f);
  series = fma(series, rest, 1.0f);
  return fma(series, rest, 1.0f) * as_float16(as_uint16(shifted) << 23);
}

__kernel void softmax_cpu(__global const float* restrict x, __global float* restrict y,
                          uint columns) {
  x += get_global_id(0) * columns;
  y += get_global_id(0) * columns;
  __global const Sixteen* x16 = (__global const Sixteen*)x;
  __global Sixteen* y16 = (__global Sixteen*)y;
  const size_t vectors = columns / 16;

  float16 most = -FLT_MAX;
  for (size_t v = 0; v < vectors; ++v) most = x16[v] > most ? x16[v] : most;
  const float8 most8 = fmax(most.lo, most.hi);
  const float4 most4 = fmax(most8.lo, most8.hi);
  float largest = fmax(fmax(most4.x, most4.y), fmax(most4.z, most4.w));
  for (size_t c = 16 * vectors; c < columns; ++c) largest = fmax(largest, x[c]);

  float16 sums = 0.0f;
  for (size_t v = 0; v < vectors; ++v) {
    const float16 terms = exp_of_negative(x16[v] - largest);
    y16[v] = terms;
    sums += terms;
  }
  const float8 sums8 = sums.lo + sums.hi;
  const float4 sums4 = sums8.lo + sums8.hi;
  float sum = (sums4.x + sums4.y) + (sums4.z + sums4.w);
  for (size_t c = 16 * vectors; c < columns; ++c) {
    y[c] = exp(x[c] - largest);
    sum += y[c];
  }

  const float factor = sum == 0.0f ? 0.0f : 1.0f / sum;
  for (size_t v = 0; v < vectors; ++v) y16[v] *= factor;
  for (size_t c = 16 * vectors; c < columns; ++c) y[c] *= factor;
}
