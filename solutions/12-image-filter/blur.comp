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
  const int column = clamp(x, 0, width - 1);
  const int row = clamp(y, 0, height - 1);
  return source[row * width + column];
}

void main() {
  // Signed, because a window reaches to the left of column 0 and above row 0.
  const int x = int(gl_GlobalInvocationID.x);
  const int y = int(gl_GlobalInvocationID.y);
  if (x < width && y < height) {
    float sum = 0.0;
    for (int dy = -RADIUS; dy <= RADIUS; ++dy) {
      for (int dx = -RADIUS; dx <= RADIUS; ++dx) {
        const float weight = weights[dy + RADIUS] * weights[dx + RADIUS];
        sum += weight * pixel_at(x + dx, y + dy);
      }
    }
    target[y * width + x] = sum;
  }
}
