// One pass of the forward transform of n complex numbers, with a work-item for each butterfly.
// It joins transforms of length `span` into transforms of length 2 span.
// twiddles[span + k] is (cos, sin) of the angle pi k / span.

// The product of two complex numbers.
float2 times(float2 a, float2 b) { return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

__kernel void fft_pass(__global const float2* source, __global float2* target,
                       __global const float2* twiddles, uint n, uint span) {
  const uint j = get_global_id(0);
  if (j >= n / 2) return;

  const uint k = j % span;
  float2 w = twiddles[span + k];
  w.y = -w.y;  // The forward transform turns clockwise.

  const float2 even = source[j];
  const float2 odd = times(w, source[j + n / 2]);
  target[2 * j - k] = even + odd;
  target[2 * j - k + span] = even - odd;
}
