// The lesson's turn, shaped for a processor, with the bands of advance_cpu.
__kernel void turn_cpu(__global const float* restrict r, __global const float* restrict old_parts,
                       __global const float* restrict new_parts, __global float* restrict p,
                       uint n) {
  const size_t band = get_global_id(0);
  const size_t bands = get_global_size(0);
  float old_rr = 0.0f, new_rr = 0.0f;
  for (size_t other = 0; other < bands; ++other) {
    old_rr += old_parts[other];
    new_rr += new_parts[other];
  }
  const float beta = old_rr > 0.0f ? new_rr / old_rr : 0.0f;

  const size_t vectors = n / 16;
  for (size_t v = band * vectors / bands; v < (band + 1) * vectors / bands; ++v) {
    ((__global float16*)p)[v] = ((__global const float16*)r)[v] + beta * ((__global float16*)p)[v];
  }
  for (size_t i = band + 1 == bands ? vectors * 16 : n; i < n; ++i) p[i] = r[i] + beta * p[i];
}
