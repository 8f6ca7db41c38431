// Transforms many lines of n complex numbers, with a work-group of GROUP_SIZE for each line.
// Number i of line l is at l * pitch + i * stride, so a line may be a row or a column.
// `direction` is -1 for the forward transform, and +1 for the inverse. n is at most MAX_N.
// twiddles[span + k] is (cos, sin) of the angle pi k / span.

// The product of two complex numbers.
float2 times(float2 a, float2 b) {
  // TODO: as in step 1.
  return a;
}

__kernel void fft_lines(__global const float2* source, __global float2* target,
                        __global const float2* twiddles, uint n, uint stride, uint pitch,
                        float direction) {
  __local float2 line[2][MAX_N];

  const uint t = get_local_id(0);
  const uint first = get_group_id(0) * pitch;
  for (uint i = t; i < n; i += GROUP_SIZE) line[0][i] = source[first + i * stride];

  // TODO: do every pass, from one half of `line` to the other and back. A pass has n / 2
  //       butterflies, which may be more or fewer than the work-group has work-items.
  // TODO: store the line in target, in the places that it came from. Scale it if it is an inverse.
}
