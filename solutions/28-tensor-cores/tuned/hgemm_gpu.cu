// c = a b in halves, with float sums. `columns` and `depth` are multiples of 8.
//
// A block of eight warps computes 128 x 128 of c, and each warp 64 x 32, so six fragment loads feed
// eight products. There are two pairs of shared tiles. The next round's values travel from global
// memory into registers while this round's are multiplied, and a round needs one barrier.
#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda;

constexpr unsigned kThreads = 256;
constexpr unsigned kSide = 128;
constexpr unsigned kDepth = 32;
constexpr unsigned kPadding = 8;
// A warp's fragments of c.
constexpr unsigned kDown = 4;
constexpr unsigned kAcross = 2;
constexpr unsigned kWarpsAcross = kSide / (16 * kAcross);
// The 16-byte pieces of each tile that a thread carries.
constexpr unsigned kPieces = kSide * kDepth / 8 / kThreads;

using Sums = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

// The eight halves that start at (row, column) of a matrix, or zeros if that is outside it.
__device__ uint4 eight_halves(const half* matrix, unsigned row, unsigned column, unsigned height,
                              unsigned width) {
  if (row >= height || column >= width) return make_uint4(0, 0, 0, 0);
  return *reinterpret_cast<const uint4*>(&matrix[row * width + column]);
}

// Where a warp's fragments begin, in its block's tile of c.
__device__ unsigned top_of(unsigned warp) { return 16 * kDown * (warp / kWarpsAcross); }
__device__ unsigned left_of(unsigned warp) { return 16 * kAcross * (warp % kWarpsAcross); }

// For a tile that hangs over the edge of c. Every warp puts one fragment in shared memory, and the
// block has a thread for each element of it.
__device__ void store_guarded(const Sums& sums, float* c, unsigned first_row, unsigned first_column,
                              unsigned rows, unsigned columns) {
  __shared__ __align__(32) float staging[kThreads / 32][16 * 16];
  wmma::store_matrix_sync(staging[threadIdx.x / 32], sums, 16, wmma::mem_row_major);
  __syncthreads();
  for (unsigned warp = 0; warp < kThreads / 32; ++warp) {
    const unsigned row = first_row + top_of(warp) + threadIdx.x / 16;
    const unsigned column = first_column + left_of(warp) + threadIdx.x % 16;
    if (row < rows && column < columns) c[row * columns + column] = staging[warp][threadIdx.x];
  }
  __syncthreads();
}

__global__ void __launch_bounds__(kThreads, 2)
    hgemm_gpu(const half* __restrict__ a, const half* __restrict__ b, float* __restrict__ c,
              unsigned rows, unsigned columns, unsigned depth) {
  __shared__ __align__(32) half a_tiles[2][kSide][kDepth + kPadding];
  __shared__ __align__(32) half b_tiles[2][kDepth][kSide + kPadding];

  const unsigned first_row = blockIdx.y * kSide;
  const unsigned first_column = blockIdx.x * kSide;
  const unsigned top = top_of(threadIdx.x / 32);
  const unsigned left = left_of(threadIdx.x / 32);

  uint4 a_pieces[kPieces];
  uint4 b_pieces[kPieces];
  const auto fetch = [&](unsigned start) {
#pragma unroll
    for (unsigned p = 0; p < kPieces; ++p) {
      const unsigned at = 8 * (p * kThreads + threadIdx.x);
      a_pieces[p] = eight_halves(a, first_row + at / kDepth, start + at % kDepth, rows, depth);
      b_pieces[p] = eight_halves(b, start + at / kSide, first_column + at % kSide, depth, columns);
    }
  };

  Sums sums[kDown][kAcross];
#pragma unroll
  for (unsigned f = 0; f < kDown * kAcross; ++f)
    wmma::fill_fragment(sums[f / kAcross][f % kAcross], 0.0f);

  fetch(0);
  for (unsigned start = 0, side = 0; start < depth; start += kDepth, side = 1 - side) {
#pragma unroll
    for (unsigned p = 0; p < kPieces; ++p) {
      const unsigned at = 8 * (p * kThreads + threadIdx.x);
      *reinterpret_cast<uint4*>(&a_tiles[side][at / kDepth][at % kDepth]) = a_pieces[p];
      *reinterpret_cast<uint4*>(&b_tiles[side][at / kSide][at % kSide]) = b_pieces[p];
    }
    __syncthreads();
    fetch(start + kDepth);  // After the last round this is outside, and loads nothing.

#pragma unroll
    for (unsigned k = 0; k < kDepth; k += 16) {
      wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b_parts[kAcross];
#pragma unroll
      for (unsigned j = 0; j < kAcross; ++j)
        wmma::load_matrix_sync(b_parts[j], &b_tiles[side][k][left + 16 * j], kSide + kPadding);
#pragma unroll
      for (unsigned i = 0; i < kDown; ++i) {
        wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a_part;
        wmma::load_matrix_sync(a_part, &a_tiles[side][top + 16 * i][k], kDepth + kPadding);
#pragma unroll
        for (unsigned j = 0; j < kAcross; ++j)
          wmma::mma_sync(sums[i][j], a_part, b_parts[j], sums[i][j]);
      }
    }
  }

  const bool is_whole = first_row + kSide <= rows && first_column + kSide <= columns;
#pragma unroll
  for (unsigned f = 0; f < kDown * kAcross; ++f) {
    const Sums& part = sums[f / kAcross][f % kAcross];
    const unsigned row = first_row + 16 * (f / kAcross);
    const unsigned column = first_column + 16 * (f % kAcross);
    if (is_whole) {
      wmma::store_matrix_sync(&c[(row + top) * columns + column + left], part, columns,
                              wmma::mem_row_major);
    } else {
      store_guarded(part, c, row, column, rows, columns);
    }
  }
}
