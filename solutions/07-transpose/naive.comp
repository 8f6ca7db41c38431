#version 450
// Transposes a rows x columns matrix, one element for each invocation.

// The host defines TILE and GROUP_HEIGHT.
layout(local_size_x = TILE, local_size_y = GROUP_HEIGHT) in;

layout(std430, binding = 0) readonly buffer Source { float source[]; };
layout(std430, binding = 1) buffer Target { float target[]; };
layout(push_constant) uniform Arguments { uint rows; uint columns; };

void main() {
  const uint column = gl_GlobalInvocationID.x;
  const uint row = gl_GlobalInvocationID.y;
  // Lanes differ in `column`, so they read side by side and write a whole row of target apart.
  if (row < rows && column < columns) target[column * rows + row] = source[row * columns + column];
}
