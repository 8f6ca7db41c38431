// Blurs a grey picture and finds its edges. The blurred picture exists only in shared memory.
// The host defines TILE: a block is TILE x TILE threads.

constexpr int RADIUS = 2;
constexpr int HALO = RADIUS + 1;  // The blur's reach, and then the edge filter's.
constexpr int SPAN = TILE + 2 * HALO;
constexpr int BLURRED_SPAN = TILE + 2;

__constant__ float weights[2 * RADIUS + 1] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};

// The pixel at (x, y), or the nearest one if that is outside the picture.
__device__ float pixel_at(const float* source, int width, int height, int x, int y) {
  const int column = min(max(x, 0), width - 1);
  const int row = min(max(y, 0), height - 1);
  return source[row * width + column];
}

// The weighted sum of three pixels in a line: one side of the Sobel filter.
__device__ float side(float first, float middle, float last) {
  return first + 2.0f * middle + last;
}

__global__ void edges(const float* source, float* target, int width, int height) {
  __shared__ float pixels[SPAN][SPAN];
  __shared__ float blurred[BLURRED_SPAN][BLURRED_SPAN];

  const int tx = threadIdx.x;
  const int ty = threadIdx.y;
  const int left = blockIdx.x * TILE;
  const int top = blockIdx.y * TILE;
  const int x = left + tx;
  const int y = top + ty;

  // TODO: fill `pixels`, whose cell [0][0] is the pixel at (left - HALO, top - HALO).
  // TODO: fill `blurred` from `pixels`. Its cell [0][0] is the blur at (left - 1, top - 1).
  // TODO: if (x, y) is in the picture, store its edge strength, from `blurred`, in target.
  // TODO: put a barrier wherever one stage reads what other threads wrote.
}
