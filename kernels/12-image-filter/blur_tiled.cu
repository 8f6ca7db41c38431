// Blurs a grey picture. Each block reads its tile and the halo once, into shared memory.
// The host defines TILE: a block is TILE x TILE threads.

constexpr int RADIUS = 2;
constexpr int SPAN = TILE + 2 * RADIUS;  // The tile, and the halo on both sides.

__constant__ float weights[2 * RADIUS + 1] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};

// The pixel at (x, y), or the nearest one if that is outside the picture.
__device__ float pixel_at(const float* source, int width, int height, int x, int y) {
  const int column = min(max(x, 0), width - 1);
  const int row = min(max(y, 0), height - 1);
  return source[row * width + column];
}

__global__ void blur_tiled(const float* source, float* target, int width, int height) {
  __shared__ float pixels[SPAN][SPAN];

  const int tx = threadIdx.x;
  const int ty = threadIdx.y;
  const int left = blockIdx.x * TILE;
  const int top = blockIdx.y * TILE;
  const int x = left + tx;
  const int y = top + ty;

  // TODO: fill `pixels`, whose cell [0][0] is the pixel at (left - RADIUS, top - RADIUS).
  //       There are more cells than threads.
  // TODO: wait until the whole block has done so.
  // TODO: if (x, y) is in the picture, blur it from `pixels` and store the result in target.
}
