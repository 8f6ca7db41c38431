// c = a b, with one warp for each 16 x 16 tile of c. All three sizes are multiples of 16.
// a is rows x depth, b is depth x columns and c is rows x columns, each stored row by row.
#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda;

__global__ void fragments(const half* a, const half* b, float* c, unsigned rows, unsigned columns,
                          unsigned depth) {
  // A block is 32 x 4 threads, so threadIdx.y is the warp's number, and threadIdx.x the lane's.
  const unsigned row = 16 * (blockIdx.y * blockDim.y + threadIdx.y);
  const unsigned column = 16 * blockIdx.x;

  // TODO: if c has a tile whose first element is at (row, column), compute it with fragments.
}
