// Blurs a grey picture. Each work-item reads the 5 x 5 window round its pixel from global memory.

#define RADIUS 2

__constant float weights[2 * RADIUS + 1] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};

// The pixel at (x, y), or the nearest one if that is outside the picture.
float pixel_at(__global const float* source, int width, int height, int x, int y) {
  const int column = clamp(x, 0, width - 1);
  const int row = clamp(y, 0, height - 1);
  return source[row * width + column];
}

__kernel void blur(__global const float* source, __global float* target, int width, int height) {
  // Signed, because a window reaches to the left of column 0 and above row 0.
  const int x = get_global_id(0);
  const int y = get_global_id(1);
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
