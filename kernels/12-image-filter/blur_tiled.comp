#version 450
// Blurs a grey picture. Each workgroup reads its tile and the halo once, into shared memory.
// The host defines TILE: a workgroup is TILE x TILE invocations.

layout(local_size_x = TILE, local_size_y = TILE) in;

layout(std430, binding = 0) readonly buffer Source { float source[]; };
layout(std430, binding = 1) buffer Target { float target[]; };
layout(push_constant) uniform Arguments { int width; int height; };

const int RADIUS = 2;
const int SPAN = TILE + 2 * RADIUS;  // The tile, and the halo on both sides.

const float weights[2 * RADIUS + 1] = float[](0.0625, 0.25, 0.375, 0.25, 0.0625);

shared float pixels[SPAN][SPAN];

// The pixel at (x, y), or the nearest one if that is outside the picture.
float pixel_at(int x, int y) {
  const int column = clamp(x, 0, width - 1);
  const int row = clamp(y, 0, height - 1);
  return source[row * width + column];
}

void main() {
  const int tx = int(gl_LocalInvocationID.x);
  const int ty = int(gl_LocalInvocationID.y);
  const int left = int(gl_WorkGroupID.x) * TILE;
  const int top = int(gl_WorkGroupID.y) * TILE;
  const int x = left + tx;
  const int y = top + ty;

  // TODO: fill `pixels`, whose cell [0][0] is the pixel at (left - RADIUS, top - RADIUS).
  //       There are more cells than invocations.
  // TODO: wait until the whole workgroup has done so.
  // TODO: if (x, y) is in the picture, blur it from `pixels` and store the result in target.
}
