// c = a b, with one thread for each element of c.
// a is rows x depth, b is depth x columns and c is rows x columns, each stored row by row.
__global__ void naive(const float* a, const float* b, float* c, unsigned rows, unsigned columns,
                      unsigned depth) {
  // x runs along a row, so that neighbours read neighbouring elements of b and write those of c.
  const unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
  // TODO: if c has such an element, multiply that row of a by that column of b, and store the sum.
}
