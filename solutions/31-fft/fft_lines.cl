// Transforms many lines of n complex numbers, with a work-group of GROUP_SIZE for each line.
// Number i of line l is at l * pitch + i * stride, so a line may be a row or a column.
// `direction` is -1 for the forward transform, and +1 for the inverse. n is at most MAX_N.
// twiddles[span + k] is (cos, sin) of the angle pi k / span.

// The product of two complex numbers.
float2 times(float2 a, float2 b) { return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

__kernel void fft_lines(__global const float2* source, __global float2* target,
                        __global const float2* twiddles, uint n, uint stride, uint pitch,
                        float direction) {
  __local float2 line[2][MAX_N];

  const uint t = get_local_id(0);
  const uint first = get_group_id(0) * pitch;
  for (uint i = t; i < n; i += GROUP_SIZE) line[0][i] = source[first + i * stride];

  uint from = 0;
  for (uint span = 1; span < n; span *= 2) {
    // One barrier does two jobs: line[from] is complete, and nobody still reads line[to].
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint to = 1 - from;
    for (uint j = t; j < n / 2; j += GROUP_SIZE) {
      const uint k = j & (span - 1);  // j % span, since span is a power of two.
      float2 w = twiddles[span + k];
      w.y *= direction;
      const float2 even = line[from][j];
      const float2 odd = times(w, line[from][j + n / 2]);
      line[to][2 * j - k] = even + odd;
      line[to][2 * j - k + span] = even - odd;
    }
    from = to;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const float scale = direction > 0.0f ? 1.0f / n : 1.0f;
  for (uint i = t; i < n; i += GROUP_SIZE) target[first + i * stride] = line[from][i] * scale;
}
