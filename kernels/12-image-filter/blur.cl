// Blurs a grey picture. Each work-item reads the 5 x 5 window round its pixel from global memory.

#define RADIUS 2

__constant float weights[2 * RADIUS + 1] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};

// The pixel at (x, y), or the nearest one if that is outside the picture.
float pixel_at(__global const float* source, int width, int height, int x, int y) {
  // TODO: clamp x and y into the picture, and return that pixel of source.
  return 0.0f;
}

__kernel void blur(__global const float* source, __global float* target, int width, int height) {
  // Signed, because a window reaches to the left of column 0 and above row 0.
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  // TODO: if (x, y) is in the picture, add up its weighted window and store the sum in target.
}
