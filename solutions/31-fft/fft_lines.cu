// Transforms many lines of n complex numbers, with a block of GROUP_SIZE for each line.
// Number i of line l is at l * pitch + i * stride, so a line may be a row or a column.
// `direction` is -1 for the forward transform, and +1 for the inverse. n is at most MAX_N.
// twiddles[span + k] is (cos, sin) of the angle pi k / span.

__device__ float2 operator+(float2 a, float2 b) { return make_float2(a.x + b.x, a.y + b.y); }
__device__ float2 operator-(float2 a, float2 b) { return make_float2(a.x - b.x, a.y - b.y); }
__device__ float2 operator*(float2 a, float s) { return make_float2(a.x * s, a.y * s); }

// The product of two complex numbers.
__device__ float2 times(float2 a, float2 b) {
  return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

__global__ void fft_lines(const float2* source, float2* target, const float2* twiddles, unsigned n,
                          unsigned stride, unsigned pitch, float direction) {
  __shared__ float2 line[2][MAX_N];

  const unsigned t = threadIdx.x;
  const unsigned first = blockIdx.x * pitch;
  for (unsigned i = t; i < n; i += GROUP_SIZE) line[0][i] = source[first + i * stride];

  unsigned from = 0;
  for (unsigned span = 1; span < n; span *= 2) {
    // One barrier does two jobs: line[from] is complete, and nobody still reads line[to].
    __syncthreads();
    const unsigned to = 1 - from;
    for (unsigned j = t; j < n / 2; j += GROUP_SIZE) {
      const unsigned k = j & (span - 1);  // j % span, since span is a power of two.
      float2 w = twiddles[span + k];
      w.y *= direction;
      const float2 even = line[from][j];
      const float2 odd = times(w, line[from][j + n / 2]);
      line[to][2 * j - k] = even + odd;
      line[to][2 * j - k + span] = even - odd;
    }
    from = to;
  }
  __syncthreads();

  const float scale = direction > 0.0f ? 1.0f / n : 1.0f;
  for (unsigned i = t; i < n; i += GROUP_SIZE) target[first + i * stride] = line[from][i] * scale;
}
