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
  if (row >= rows) return;  // The same for every lane, so the warp leaves or stays as a whole.

  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a_part;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b_part;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
  wmma::fill_fragment(sums, 0.0f);

  for (unsigned k = 0; k < depth; k += 16) {
    wmma::load_matrix_sync(a_part, &a[row * depth + k], depth);
    wmma::load_matrix_sync(b_part, &b[k * columns + column], columns);
    wmma::mma_sync(sums, a_part, b_part, sums);
  }
  wmma::store_matrix_sync(&c[row * columns + column], sums, columns, wmma::mem_row_major);
}
