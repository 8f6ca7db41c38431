// Multiplies each row of `matrix` by its own factor, with one thread for each element.
// A row has `columns` elements and then padding; rows start `pitch` elements apart.
__global__ void scale_rows(float* matrix, const float* factors, unsigned rows, unsigned columns,
                           unsigned pitch) {
  // TODO: choose the launch's shape in launch.toml.
  // TODO: find this thread's row and column, each from the axis that you chose for it.
  // TODO: if the matrix has such an element, multiply it by factors[row].
}
