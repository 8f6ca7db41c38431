// c = a b, with a block of four warps for each 64 x 64 tile of c. `rows` may be anything, and
// `columns` and `depth` are multiples of 8. The matrices are stored as in step 1.
#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda;

constexpr unsigned kThreads = 128;
constexpr unsigned kSide = 64;   // Of a block's tile of c.
constexpr unsigned kDepth = 32;  // How far a round moves along k.
// Spare halves after each row. With 8, a row is an odd number of 16-byte pieces long, so the same
// piece of eight rows in turn covers all the banks.
constexpr unsigned kPadding = 8;

// The eight halves that start at (row, column) of a matrix, or zeros if that is outside it.
__device__ uint4 eight_halves(const half* matrix, unsigned row, unsigned column, unsigned height,
                              unsigned width) {
  if (row >= height || column >= width) return make_uint4(0, 0, 0, 0);
  return *reinterpret_cast<const uint4*>(&matrix[row * width + column]);
}

__global__ void staged(const half* a, const half* b, float* c, unsigned rows, unsigned columns,
                       unsigned depth) {
  __shared__ __align__(32) half a_tile[kSide][kDepth + kPadding];
  __shared__ __align__(32) half b_tile[kDepth][kSide + kPadding];
  __shared__ __align__(32) float c_tile[kSide][kSide];

  const unsigned first_row = blockIdx.y * kSide;
  const unsigned first_column = blockIdx.x * kSide;
  // Each warp has a quarter of the tile, 2 x 2 fragments, which starts at (top, left) within it.
  const unsigned warp = threadIdx.x / 32;
  const unsigned top = 32 * (warp / 2);
  const unsigned left = 32 * (warp % 2);

  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[2][2];
  for (unsigned i = 0; i < 2; ++i)
    for (unsigned j = 0; j < 2; ++j) wmma::fill_fragment(sums[i][j], 0.0f);

  for (unsigned start = 0; start < depth; start += kDepth) {
    // The whole block fills both tiles, 16 bytes at a time.
    for (unsigned turn = 0; turn < kSide * kDepth / 8 / kThreads; ++turn) {
      const unsigned at = 8 * (turn * kThreads + threadIdx.x);
      *reinterpret_cast<uint4*>(&a_tile[at / kDepth][at % kDepth]) =
          eight_halves(a, first_row + at / kDepth, start + at % kDepth, rows, depth);
      *reinterpret_cast<uint4*>(&b_tile[at / kSide][at % kSide]) =
          eight_halves(b, start + at / kSide, first_column + at % kSide, depth, columns);
    }
    __syncthreads();  // The tiles are full.

    for (unsigned k = 0; k < kDepth; k += 16) {
      // Four loads feed four products: lesson 13's register blocking, with fragments for numbers.
      wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a_parts[2];
      wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b_parts[2];
      for (unsigned i = 0; i < 2; ++i) {
        wmma::load_matrix_sync(a_parts[i], &a_tile[top + 16 * i][k], kDepth + kPadding);
        wmma::load_matrix_sync(b_parts[i], &b_tile[k][left + 16 * i], kSide + kPadding);
      }
      for (unsigned i = 0; i < 2; ++i)
        for (unsigned j = 0; j < 2; ++j)
          wmma::mma_sync(sums[i][j], a_parts[i], b_parts[j], sums[i][j]);
    }
    __syncthreads();  // The tiles may be overwritten.
  }

  // A fragment is stored whole or not at all, so it goes by way of shared memory.
  for (unsigned i = 0; i < 2; ++i)
    for (unsigned j = 0; j < 2; ++j)
      wmma::store_matrix_sync(&c_tile[top + 16 * i][left + 16 * j], sums[i][j], kSide,
                              wmma::mem_row_major);
  __syncthreads();
  for (unsigned at = threadIdx.x; at < kSide * kSide; at += kThreads) {
    const unsigned row = first_row + at / kSide;
    const unsigned column = first_column + at % kSide;
    if (row < rows && column < columns) c[row * columns + column] = c_tile[at / kSide][at % kSide];
  }
}
