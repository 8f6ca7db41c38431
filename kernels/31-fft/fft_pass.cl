// One pass of the forward transform of n complex numbers, with a work-item for each butterfly.
// It joins transforms of length `span` into transforms of length 2 span.
// twiddles[span + k] is (cos, sin) of the angle pi k / span.

// The product of two complex numbers.
float2 times(float2 a, float2 b) {
  // TODO: x is the real part and y the imaginary part, and i times i is -1.
  return a;
}

__kernel void fft_pass(__global const float2* source, __global float2* target,
                       __global const float2* twiddles, uint n, uint span) {
  const uint j = get_global_id(0);
  // TODO: do butterfly j, if there is one: read two numbers of source, and write two of target.
}
