// Blurs a grey picture and finds its edges. The blurred picture exists only in local memory.
// The host defines TILE: a work-group is TILE x TILE work-items.

#define RADIUS 2
#define HALO (RADIUS + 1)  // The blur's reach, and then the edge filter's.
#define SPAN (TILE + 2 * HALO)
#define BLURRED_SPAN (TILE + 2)

__constant float weights[2 * RADIUS + 1] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};

// The pixel at (x, y), or the nearest one if that is outside the picture.
float pixel_at(__global const float* source, int width, int height, int x, int y) {
  const int column = clamp(x, 0, width - 1);
  const int row = clamp(y, 0, height - 1);
  return source[row * width + column];
}

// The weighted sum of three pixels in a line: one side of the Sobel filter.
float side(float first, float middle, float last) { return first + 2.0f * middle + last; }

__kernel void edges(__global const float* source, __global float* target, int width, int height) {
  __local float pixels[SPAN][SPAN];
  __local float blurred[BLURRED_SPAN][BLURRED_SPAN];

  const int tx = get_local_id(0);
  const int ty = get_local_id(1);
  const int left = get_group_id(0) * TILE;
  const int top = get_group_id(1) * TILE;
  const int x = left + tx;
  const int y = top + ty;

  // TODO: fill `pixels`, whose cell [0][0] is the pixel at (left - HALO, top - HALO).
  // TODO: fill `blurred` from `pixels`. Its cell [0][0] is the blur at (left - 1, top - 1).
  // TODO: if (x, y) is in the picture, store its edge strength, from `blurred`, in target.
  // TODO: put a barrier wherever one stage reads what other work-items wrote.
}
