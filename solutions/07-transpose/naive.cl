// Transposes a rows x columns matrix, one element for each work-item.
__kernel void naive(__global const float* source, __global float* target, uint rows, uint columns) {
  const uint column = get_global_id(0);
  const uint row = get_global_id(1);
  // Lanes differ in `column`, so they read side by side and write a whole row of target apart.
  if (row < rows && column < columns) target[column * rows + row] = source[row * columns + column];
}
