// Blurs a grey picture. Each thread reads the 5 x 5 window round its pixel from global memory.

constexpr int RADIUS = 2;

__constant__ float weights[2 * RADIUS + 1] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};

// The pixel at (x, y), or the nearest one if that is outside the picture.
__device__ float pixel_at(const float* source, int width, int height, int x, int y) {
  const int column = min(max(x, 0), width - 1);
  const int row = min(max(y, 0), height - 1);
  return source[row * width + column];
}

__global__ void blur(const float* source, float* target, int width, int height) {
  // Signed, because a window reaches to the left of column 0 and above row 0.
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    float sum = 0.0f;
    for (int dy = -RADIUS; dy <= RADIUS; ++dy) {
      for (int dx = -RADIUS; dx <= RADIUS; ++dx) {
        const float weight = weights[dy + RADIUS] * weights[dx + RADIUS];
        sum += weight * pixel_at(source, width, height, x + dx, y + dy);
      }
    }
    target[y * width + x] = sum;
  }
}
