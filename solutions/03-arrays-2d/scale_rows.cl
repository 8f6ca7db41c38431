// Multiplies each row of `matrix` by its own factor, with one work-item for each element.
// A row has `columns` elements and then padding; rows start `pitch` elements apart.
__kernel void scale_rows(__global float* matrix, __global const float* factors, uint rows,
                         uint columns, uint pitch) {
  // launch.toml says that x counts columns.
  const uint column = get_global_id(0);
  const uint row = get_global_id(1);
  // `columns` says where a row's elements end, and `pitch` where the next row starts.
  if (row < rows && column < columns) matrix[row * pitch + column] *= factors[row];
}
