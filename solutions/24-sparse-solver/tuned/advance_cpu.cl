// The lesson's advance, shaped for a processor. There are so few bands that each adds up the parts
// of both dot products for itself, which saves the launches of sum.
__kernel void advance_cpu(__global const float* restrict p, __global const float* restrict q,
                          __global const float* restrict rr_parts,
                          __global const float* restrict pq_parts, __global float* restrict x,
                          __global float* restrict r, __global float* restrict new_rr_parts,
                          uint n) {
  const size_t band = get_global_id(0);
  const size_t bands = get_global_size(0);
  float rr = 0.0f, pq = 0.0f;
  for (size_t other = 0; other < bands; ++other) {
    rr += rr_parts[other];
    pq += pq_parts[other];
  }
  const float alpha = pq > 0.0f ? rr / pq : 0.0f;

  // The bands share out the whole vectors of 16, and the last band also takes what is left.
  const size_t vectors = n / 16;
  float16 squares = 0.0f;
  for (size_t v = band * vectors / bands; v < (band + 1) * vectors / bands; ++v) {
    ((__global float16*)x)[v] += alpha * ((__global const float16*)p)[v];
    const float16 residual = ((__global float16*)r)[v] - alpha * ((__global const float16*)q)[v];
    ((__global float16*)r)[v] = residual;
    squares += residual * residual;
  }
  const float8 eight = squares.lo + squares.hi;
  const float4 four = eight.lo + eight.hi;
  float total = four.x + four.y + four.z + four.w;
  for (size_t i = band + 1 == bands ? vectors * 16 : n; i < n; ++i) {
    x[i] += alpha * p[i];
    r[i] -= alpha * q[i];
    total += r[i] * r[i];
  }
  new_rr_parts[band] = total;
}
