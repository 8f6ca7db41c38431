// Multiplies each row of `matrix` by its own factor, with one work-item for each element.
// A row has `columns` elements and then padding; rows start `pitch` elements apart.
__kernel void scale_rows(__global float* matrix, __global const float* factors, uint rows,
                         uint columns, uint pitch) {
  // TODO: choose the launch's shape in launch.toml.
  // TODO: find this work-item's row and column, each from the axis that you chose for it.
  // TODO: if the matrix has such an element, multiply it by factors[row].
}
