#version 450
// Multiplies each row of `matrix` by its own factor, with one invocation for each element.
// A row has `columns` elements and then padding; rows start `pitch` elements apart.

// The `_id` forms leave the workgroup's size to the launch. 0 and 1 are labels, not sizes.
layout(local_size_x_id = 0, local_size_y_id = 1) in;

layout(std430, binding = 0) buffer Matrix { float matrix[]; };
layout(std430, binding = 1) readonly buffer Factors { float factors[]; };
layout(push_constant) uniform Arguments { uint rows; uint columns; uint pitch; };

void main() {
  // TODO: choose the launch's shape in launch.toml.
  // TODO: find this invocation's row and column, each from the axis that you chose for it.
  // TODO: if the matrix has such an element, multiply it by factors[row].
}
