// Transforms many lines of n complex numbers, with a block of GROUP_SIZE for each line.
// Number i of line l is at l * pitch + i * stride, so a line may be a row or a column.
// `direction` is -1 for the forward transform, and +1 for the inverse. n is at most MAX_N.
// twiddles[span + k] is (cos, sin) of the angle pi k / span.

__device__ float2 operator+(float2 a, float2 b) { return make_float2(a.x + b.x, a.y + b.y); }
__device__ float2 operator-(float2 a, float2 b) { return make_float2(a.x - b.x, a.y - b.y); }
__device__ float2 operator*(float2 a, float s) { return make_float2(a.x * s, a.y * s); }

// The product of two complex numbers.
__device__ float2 times(float2 a, float2 b) {
  // TODO: as in step 1.
  return a;
}

__global__ void fft_lines(const float2* source, float2* target, const float2* twiddles, unsigned n,
                          unsigned stride, unsigned pitch, float direction) {
  __shared__ float2 line[2][MAX_N];

  const unsigned t = threadIdx.x;
  const unsigned first = blockIdx.x * pitch;
  for (unsigned i = t; i < n; i += GROUP_SIZE) line[0][i] = source[first + i * stride];

  // TODO: do every pass, from one half of `line` to the other and back. A pass has n / 2
  //       butterflies, which may be more or fewer than the block has threads.
  // TODO: store the line in target, in the places that it came from. Scale it if it is an inverse.
}
