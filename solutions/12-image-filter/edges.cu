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

  for (int cell = ty * TILE + tx; cell < SPAN * SPAN; cell += TILE * TILE) {
    const int row = cell / SPAN;
    const int column = cell % SPAN;
    pixels[row][column] = pixel_at(source, width, height, left - HALO + column, top - HALO + row);
  }
  __syncthreads();

  // The next block blurs the outer ring too. Repeating that is cheaper than sharing it.
  for (int cell = ty * TILE + tx; cell < BLURRED_SPAN * BLURRED_SPAN; cell += TILE * TILE) {
    const int row = cell / BLURRED_SPAN;
    const int column = cell % BLURRED_SPAN;
    float sum = 0.0f;
    for (int j = 0; j <= 2 * RADIUS; ++j) {
      for (int i = 0; i <= 2 * RADIUS; ++i) {
        sum += weights[j] * weights[i] * pixels[row + j][column + i];
      }
    }
    blurred[row][column] = sum;
  }
  __syncthreads();

  if (x < width && y < height) {
    // The pixel's own cell in `blurred`.
    const int r = ty + 1;
    const int c = tx + 1;
    const float gx = side(blurred[r - 1][c + 1], blurred[r][c + 1], blurred[r + 1][c + 1]) -
                     side(blurred[r - 1][c - 1], blurred[r][c - 1], blurred[r + 1][c - 1]);
    const float gy = side(blurred[r + 1][c - 1], blurred[r + 1][c], blurred[r + 1][c + 1]) -
                     side(blurred[r - 1][c - 1], blurred[r - 1][c], blurred[r - 1][c + 1]);
    target[y * width + x] = sqrtf(gx * gx + gy * gy);
  }
}
