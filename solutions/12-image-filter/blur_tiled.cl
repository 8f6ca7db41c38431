// Blurs a grey picture. Each work-group reads its tile and the halo once, into local memory.
// The host defines TILE: a work-group is TILE x TILE work-items.

#define RADIUS 2
#define SPAN (TILE + 2 * RADIUS)  // The tile, and the halo on both sides.

__constant float weights[2 * RADIUS + 1] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};

// The pixel at (x, y), or the nearest one if that is outside the picture.
float pixel_at(__global const float* source, int width, int height, int x, int y) {
  const int column = clamp(x, 0, width - 1);
  const int row = clamp(y, 0, height - 1);
  return source[row * width + column];
}

__kernel void blur_tiled(__global const float* source, __global float* target, int width,
                         int height) {
  __local float pixels[SPAN][SPAN];

  const int tx = get_local_id(0);
  const int ty = get_local_id(1);
  const int left = get_group_id(0) * TILE;
  const int top = get_group_id(1) * TILE;
  const int x = left + tx;
  const int y = top + ty;

  // There are more cells than work-items, so some load two. Those with no pixel load as well.
  for (int cell = ty * TILE + tx; cell < SPAN * SPAN; cell += TILE * TILE) {
    const int row = cell / SPAN;
    const int column = cell % SPAN;
    pixels[row][column] =
        pixel_at(source, width, height, left - RADIUS + column, top - RADIUS + row);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  if (x < width && y < height) {
    // The pixel is in cell [ty + RADIUS][tx + RADIUS], so its window starts at [ty][tx].
    float sum = 0.0f;
    for (int j = 0; j <= 2 * RADIUS; ++j) {
      for (int i = 0; i <= 2 * RADIUS; ++i) {
        sum += weights[j] * weights[i] * pixels[ty + j][tx + i];
      }
    }
    target[y * width + x] = sum;
  }
}
