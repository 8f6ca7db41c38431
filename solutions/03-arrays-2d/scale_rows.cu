// Multiplies each row of `matrix` by its own factor, with one thread for each element.
// A row has `columns` elements and then padding; rows start `pitch` elements apart.
__global__ void scale_rows(float* matrix, const float* factors, unsigned rows, unsigned columns,
                           unsigned pitch) {
  // launch.toml says that x counts columns.
  const unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
  // `columns` says where a row's elements end, and `pitch` where the next row starts.
  if (row < rows && column < columns) matrix[row * pitch + column] *= factors[row];
}
