#version 450

// Along x, an invocation for each cell of a plane. Along y, a group for each plane from `first`.
layout(local_size_x = 128) in;

layout(std430, binding = 0) readonly buffer Now { float now[]; };
layout(std430, binding = 1) writeonly buffer Next { float next[]; };
layout(push_constant) uniform Constants {
  int width;
  int height;
  int first;
};

void main() {
  const int plane = width * height;
  const int i = int(gl_GlobalInvocationID.x);
  if (i >= plane) return;
  const int x = i % width;
  const int row = i - x;
  const int base = (first + int(gl_WorkGroupID.y)) * plane;
  const float around =
      now[base + row + (x + width - 1) % width] + now[base + row + (x + 1) % width] +
      now[base + (i + plane - width) % plane] + now[base + (i + width) % plane] +
      now[base + i - plane] + now[base + i + plane];
  next[base + i] = 0.25 * now[base + i] + 0.125 * around;
}
