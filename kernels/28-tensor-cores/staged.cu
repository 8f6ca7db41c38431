// c = a b, with a block of four warps for each 64 x 64 tile of c. `rows` may be anything, and
// `columns` and `depth` are multiples of 8. The matrices are stored as in step 1.
#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda;

constexpr unsigned kThreads = 128;
constexpr unsigned kSide = 64;   // Of a block's tile of c.
constexpr unsigned kDepth = 32;  // How far a round moves along k.
// TODO: once the answer is right, choose how many spare halves follow each row of a shared tile.
constexpr unsigned kPadding = 0;

// The eight halves that start at (row, column) of a matrix, or zeros if that is outside it.
__device__ uint4 eight_halves(const half* matrix, unsigned row, unsigned column, unsigned height,
                              unsigned width) {
  // TODO: this is right only inside the matrix.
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
    // TODO: for each 16 of the round's depth, load two fragments from each tile, and add their
    //       four products to `sums`. Put in the barriers that the round needs.
  }

  // TODO: store `sums` in c_tile. Then copy to c the elements of c_tile that lie inside it.
}
