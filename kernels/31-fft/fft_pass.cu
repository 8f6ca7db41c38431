// One pass of the forward transform of n complex numbers, with a thread for each butterfly.
// It joins transforms of length `span` into transforms of length 2 span.
// twiddles[span + k] is (cos, sin) of the angle pi k / span.

__device__ float2 operator+(float2 a, float2 b) { return make_float2(a.x + b.x, a.y + b.y); }
__device__ float2 operator-(float2 a, float2 b) { return make_float2(a.x - b.x, a.y - b.y); }

// The product of two complex numbers.
__device__ float2 times(float2 a, float2 b) {
  // TODO: x is the real part and y the imaginary part, and i times i is -1.
  return a;
}

__global__ void fft_pass(const float2* source, float2* target, const float2* twiddles, unsigned n,
                         unsigned span) {
  const unsigned j = blockIdx.x * blockDim.x + threadIdx.x;
  // TODO: do butterfly j, if there is one: read two numbers of source, and write two of target.
}
