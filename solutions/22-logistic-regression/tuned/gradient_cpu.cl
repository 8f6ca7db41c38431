// The forward pass and the gradient, fused and shaped for a processor. Each work-group is one
// work-item, which goes through CHUNK samples twice, 16 at a time. The second time they are still
// in its cache, so x comes from memory once an epoch.
//
// The host defines CHUNK, a multiple of 16. A chunk leaves features + 1 partial sums, side by side:
// the gradient's, and then the loss.

// A float16 that may start at any float, since n need not be a multiple of 16.
typedef float16 __attribute__((aligned(4))) Sixteen;

// Vector v of the `count` values at p, filled up with zeros.
float16 load(__global const float* p, uint v, uint count) {
  if (16 * v + 16 <= count) return ((__global const Sixteen*)p)[v];
  float some[16] = {0.0f};
  for (uint k = 0; 16 * v + k < count; ++k) some[k] = p[16 * v + k];
  return vload16(0, some);
}

float lanes_added(float16 sixteen) {
  const float8 eight = sixteen.lo + sixteen.hi;
  const float4 four = eight.lo + eight.hi;
  return four.x + four.y + four.z + four.w;
}

// log(1 + e) for e from 0 to 1, which is 2 atanh(s) with s at most 1/3. A library's log must take
// any argument, and is several times slower.
float16 log_one_plus(float16 e) {
  const float16 s = e / (2.0f + e);
  float16 series = 0.0f;
#pragma unroll
  for (int k = 13; k >= 1; k -= 2) series = series * (s * s) + 2.0f / k;
  return s * series;
}

// exp(-a) for a >= 0, as a power of two times the series of what is left.
float16 exp_of_minus(float16 a) {
  a = a < 87.0f ? a : 87.0f;
  const int16 halvings = convert_int16(a * M_LOG2E_F + 0.5f);
  const float16 rest = convert_float16(halvings) * M_LN2_F - a;
  float16 series = 1.0f;
#pragma unroll
  for (int k = 6; k >= 1; --k) series = 1.0f + series * (rest * (1.0f / k));
  return series * as_float16((127 - halvings) << 23);
}

__kernel void gradient_cpu(__global const float* restrict x, __global const float* restrict labels,
                           __global const float* restrict weights,
                           __global float* restrict partials, uint n, uint features) {
  const size_t first = get_global_id(0) * CHUNK;
  const uint count = min((size_t)CHUNK, n - first);
  const uint vectors = (count + 15) / 16;
  __global float* mine = partials + get_global_id(0) * (features + 1);

  // First the scores, and then in their place the errors.
  float16 work[CHUNK / 16];
  for (uint v = 0; v < vectors; ++v) work[v] = 0.0f;
  for (size_t j = 0; j < features; ++j) {
    for (uint v = 0; v < vectors; ++v) work[v] += weights[j] * load(x + j * n + first, v, count);
  }

  float16 loss = 0.0f;
  for (uint v = 0; v < vectors; ++v) {
    const float16 z = work[v];
    const float16 label = load(labels + first, v, count);
    const float16 e = exp_of_minus(z < 0.0f ? -z : z);
    work[v] = (z < 0.0f ? e : 1.0f) / (1.0f + e) - label;
    loss += (z < 0.0f ? 0.0f : z) - z * label + log_one_plus(e);
  }
  // Each zero that filled up the last vector had a loss of log 2.
  mine[features] = lanes_added(loss) - (16 * vectors - count) * M_LN2_F;

  for (size_t j = 0; j < features; ++j) {
    float16 total = 0.0f;
    for (uint v = 0; v < vectors; ++v) total += work[v] * load(x + j * n + first, v, count);
    mine[j] = lanes_added(total);
  }
}
