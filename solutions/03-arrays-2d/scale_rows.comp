#version 450
// Multiplies each row of `matrix` by its own factor, with one invocation for each element.
// A row has `columns` elements and then padding; rows start `pitch` elements apart.

// The `_id` forms leave the workgroup's size to the launch. 0 and 1 are labels, not sizes.
layout(local_size_x_id = 0, local_size_y_id = 1) in;

layout(std430, binding = 0) buffer Matrix { float matrix[]; };
layout(std430, binding = 1) readonly buffer Factors { float factors[]; };
layout(push_constant) uniform Arguments { uint rows; uint columns; uint pitch; };

void main() {
  // launch.toml says that x counts columns.
  const uint column = gl_GlobalInvocationID.x;
  const uint row = gl_GlobalInvocationID.y;
  // `columns` says where a row's elements end, and `pitch` where the next row starts.
  if (row < rows && column < columns) matrix[row * pitch + column] *= factors[row];
}
