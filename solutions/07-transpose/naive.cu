// Transposes a rows x columns matrix, one element for each thread.
__global__ void naive(const float* source, float* target, unsigned rows, unsigned columns) {
  const unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
  // Lanes differ in `column`, so they read side by side and write a whole row of target apart.
  if (row < rows && column < columns) target[column * rows + row] = source[row * columns + column];
}
