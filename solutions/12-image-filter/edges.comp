#version 450
// Blurs a grey picture and finds its edges. The blurred picture exists only in shared memory.
// The host defines TILE: a workgroup is TILE x TILE invocations.

layout(local_size_x = TILE, local_size_y = TILE) in;

layout(std430, binding = 0) readonly buffer Source { float source[]; };
layout(std430, binding = 1) buffer Target { float target[]; };
layout(push_constant) uniform Arguments { int width; int height; };

const int RADIUS = 2;
const int HALO = RADIUS + 1;  // The blur's reach, and then the edge filter's.
const int SPAN = TILE + 2 * HALO;
const int BLURRED_SPAN = TILE + 2;

const float weights[2 * RADIUS + 1] = float[](0.0625, 0.25, 0.375, 0.25, 0.0625);

shared float pixels[SPAN][SPAN];
shared float blurred[BLURRED_SPAN][BLURRED_SPAN];

// The pixel at (x, y), or the nearest one if that is outside the picture.
float pixel_at(int x, int y) {
  const int column = clamp(x, 0, width - 1);
  const int row = clamp(y, 0, height - 1);
  return source[row * width + column];
}

// The weighted sum of three pixels in a line: one side of the Sobel filter.
float side(float first, float middle, float last) { return first + 2.0 * middle + last; }

void main() {
  const int tx = int(gl_LocalInvocationID.x);
  const int ty = int(gl_LocalInvocationID.y);
  const int left = int(gl_WorkGroupID.x) * TILE;
  const int top = int(gl_WorkGroupID.y) * TILE;
  const int x = left + tx;
  const int y = top + ty;

  for (int cell = ty * TILE + tx; cell < SPAN * SPAN; cell += TILE * TILE) {
    const int row = cell / SPAN;
    const int column = cell % SPAN;
    pixels[row][column] = pixel_at(left - HALO + column, top - HALO + row);
  }
  barrier();

  // The next workgroup blurs the outer ring too. Repeating that is cheaper than sharing it.
  for (int cell = ty * TILE + tx; cell < BLURRED_SPAN * BLURRED_SPAN; cell += TILE * TILE) {
    const int row = cell / BLURRED_SPAN;
    const int column = cell % BLURRED_SPAN;
    float sum = 0.0;
    for (int j = 0; j <= 2 * RADIUS; ++j) {
      for (int i = 0; i <= 2 * RADIUS; ++i) {
        sum += weights[j] * weights[i] * pixels[row + j][column + i];
      }
    }
    blurred[row][column] = sum;
  }
  barrier();

  if (x < width && y < height) {
    // The pixel's own cell in `blurred`.
    const int r = ty + 1;
    const int c = tx + 1;
    const float gx = side(blurred[r - 1][c + 1], blurred[r][c + 1], blurred[r + 1][c + 1]) -
                     side(blurred[r - 1][c - 1], blurred[r][c - 1], blurred[r + 1][c - 1]);
    const float gy = side(blurred[r + 1][c - 1], blurred[r + 1][c], blurred[r + 1][c + 1]) -
                     side(blurred[r - 1][c - 1], blurred[r - 1][c], blurred[r - 1][c + 1]);
    target[y * width + x] = sqrt(gx * gx + gy * gy);
  }
}
