// The forward pass and the gradient, fused and shaped for a processor. Each work-group is one
// work-item, which goes through CHUNK samples twice, 16 at a time. The second time they are still
// in its cache, so x comes from memory once an epoch.
//
// The host defines CHUNK, a multiple of 64. A chunk leaves features + 1 partial sums, side by side:
// the gradient's, and then the loss.

// A float16 that may start at any float, since n need not be a multiple of 16.
typedef float16 __attribute__((aligned(4))) Sixteen;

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
  const size_t count = min((size_t)CHUNK, n - first);
  __global float* mine = partials + get_global_id(0) * (features + 1);

  // Vectors go in fours, which keeps four additions under way at once.
  const size_t vectors = count / 64 * 4;
  float16 errors[CHUNK / 16];
  for (size_t v = 0; v < vectors; v += 4) {
    float16 a = 0.0f, b = 0.0f, c = 0.0f, d = 0.0f;
    for (size_t j = 0; j < features; ++j) {
      __global const Sixteen* feature = (__global const Sixteen*)(x + j * n + first);
      a += weights[j] * feature[v];
      b += weights[j] * feature[v + 1];
      c += weights[j] * feature[v + 2];
      d += weights[j] * feature[v + 3];
    }
    // For now these are the scores.
    errors[v] = a;
    errors[v + 1] = b;
    errors[v + 2] = c;
    errors[v + 3] = d;
  }

  float16 loss = 0.0f;
  for (size_t v = 0; v < vectors; ++v) {
    const float16 z = errors[v];
    const float16 label = ((__global const Sixteen*)(labels + first))[v];
    const float16 e = exp_of_minus(z < 0.0f ? -z : z);
    errors[v] = (z < 0.0f ? e : 1.0f) / (1.0f + e) - label;
    loss += (z < 0.0f ? 0.0f : z) - z * label + log_one_plus(e);
  }
  mine[features] = lanes_added(loss);

  for (size_t j = 0; j < features; ++j) {
    __global const Sixteen* feature = (__global const Sixteen*)(x + j * n + first);
    float16 a = 0.0f, b = 0.0f, c = 0.0f, d = 0.0f;
    for (size_t v = 0; v < vectors; v += 4) {
      a += errors[v] * feature[v];
      b += errors[v + 1] * feature[v + 1];
      c += errors[v + 2] * feature[v + 2];
      d += errors[v + 3] * feature[v + 3];
    }
    mine[j] = lanes_added((a + b) + (c + d));
  }

  // The last chunk may end with up to 63 samples more.
  for (size_t i = first + 16 * vectors; i < first + count; ++i) {
    float z = 0.0f;
    for (size_t j = 0; j < features; ++j) z += weights[j] * x[j * n + i];
    const float e = exp(-fabs(z));
    const float error = (z < 0.0f ? e : 1.0f) / (1.0f + e) - labels[i];
    for (size_t j = 0; j < features; ++j) mine[j] += error * x[j * n + i];
    mine[features] += fmax(z, 0.0f) - z * labels[i] + log(1.0f + e);
  }
}
