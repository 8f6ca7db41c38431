// One pass of the forward transform of n complex numbers, with a thread for each butterfly.
// It joins transforms of length `span` into transforms of length 2 span.
// twiddles[span + k] is (cos, sin) of the angle pi k / span.

__device__ float2 operator+(float2 a, float2 b) { return make_float2(a.x + b.x, a.y + b.y); }
__device__ float2 operator-(float2 a, float2 b) { return make_float2(a.x - b.x, a.y - b.y); }

// The product of two complex numbers.
__device__ float2 times(float2 a, float2 b) {
  return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

__global__ void fft_pass(const float2* source, float2* target, const float2* twiddles, unsigned n,
                         unsigned span) {
  const unsigned j = blockIdx.x * blockDim.x + threadIdx.x;
  if (j >= n / 2) return;

  const unsigned k = j % span;
  float2 w = twiddles[span + k];
  w.y = -w.y;  // The forward transform turns clockwise.

  const float2 even = source[j];
  const float2 odd = times(w, source[j + n / 2]);
  target[2 * j - k] = even + odd;
  target[2 * j - k + span] = even - odd;
}
