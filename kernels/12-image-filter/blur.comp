#version 450
// Blurs a grey picture. Each invocation reads the 5 x 5 window round its pixel from global memory.

layout(local_size_x_id = 0, local_size_y_id = 1) in;

layout(std430, binding = 0) readonly buffer Source { float source[]; };
layout(std430, binding = 1) buffer Target { float target[]; };
layout(push_constant) uniform Arguments { int width; int height; };

const int RADIUS = 2;

const float weights[2 * RADIUS + 1] = float[](0.0625, 0.25, 0.375, 0.25, 0.0625);

// The pixel at (x, y), or the nearest one if that is outside the picture.
float pixel_at(int x, int y) {
  // TODO: clamp x and y into the picture, and return that pixel of source.
  return 0.0;
}

void main() {
  // Signed, because a window reaches to the left of column 0 and above row 0.
  const int x = int(gl_GlobalInvocationID.x);
  const int y = int(gl_GlobalInvocationID.y);
  // TODO: if (x, y) is in the picture, add up its weighted window and store the sum in target.
}
