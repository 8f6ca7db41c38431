// Transposes a rows x columns matrix, one element for each thread.
__global__ void naive(const float* source, float* target, unsigned rows, unsigned columns) {
  const unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
  // TODO: if the matrix has this row and column, store that element in its place in target.
}
