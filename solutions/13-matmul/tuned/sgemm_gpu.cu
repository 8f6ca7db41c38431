// c = a b, shaped for a GPU. It is the lesson's register blocking, with three more ideas that leave
// little but multiply-adds in the loop:
//
// - Loads are float4s. A thread's 8 x 8 sums then need 4 loads for each 64 multiply-adds.
//   For a large product it has 8 x 16 sums, which need 6 for each 128.
// - The next tiles travel from global memory while this round's are multiplied. They go into a
//   second pair of tiles, so one barrier a round is enough. This is double buffering.
// - In the same way, the factors for k + 1 leave shared memory while those for k are multiplied.
//
// Launch one block of kThreads for each TILE_ROWS x TILE_COLUMNS piece of c.
// Those are 64 or 128, TILE_DEPTH is 8 or 16, the THREAD sizes are 4, 8 or 16, and each tile has a
// vector for every thread. Two promises make the kernel faster: ALIGNED, that `columns` and
// `depth` are multiples of 4, and WHOLE_TILES, that no tile hangs over an edge. Without ALIGNED, a
// vector moves as four floats, and only the cache makes up for requests that are not coalesced.
#ifndef TILE_ROWS
#define TILE_ROWS 128
#endif
#ifndef TILE_COLUMNS
#define TILE_COLUMNS 64
#endif
#ifndef TILE_DEPTH
#define TILE_DEPTH 16
#endif
#ifndef THREAD_ROWS
#define THREAD_ROWS 8
#endif
#ifndef THREAD_COLUMNS
#define THREAD_COLUMNS 8
#endif
#ifndef ALIGNED
#define ALIGNED 0
#endif
#ifndef WHOLE_TILES
#define WHOLE_TILES 0
#endif

constexpr unsigned kDown = TILE_ROWS / THREAD_ROWS;
constexpr unsigned kAcross = TILE_COLUMNS / THREAD_COLUMNS;
constexpr unsigned kThreads = kDown * kAcross;
// The vectors of each tile that one thread brings from global memory.
constexpr unsigned kLoadsOfA = TILE_ROWS * TILE_DEPTH / 4 / kThreads;
constexpr unsigned kLoadsOfB = TILE_DEPTH * TILE_COLUMNS / 4 / kThreads;

// A float4 that takes subscripts. It moves in one instruction because of its alignment.
struct alignas(16) Vector {
  float part[4];
};

// a's tile is stored transposed, so that one vector holds four rows' factors for one k. A row of
// the array has four values of k, and the spare vectors spread a warp's stores over the banks.
struct Tiles {
  Vector a[TILE_DEPTH / 4][TILE_ROWS + 32 / TILE_DEPTH];
  Vector b[TILE_DEPTH][TILE_COLUMNS / 4];
};

// A thread's share of the next tiles, on its way to shared memory.
struct Share {
  Vector a[kLoadsOfA];
  Vector b[kLoadsOfB];
};

// What a thread multiplies for one k.
struct Factors {
  Vector a[THREAD_ROWS / 4];
  Vector b[THREAD_COLUMNS / 4];
};

// Four neighbours in a row of a matrix, with zeros for those past its edges.
__device__ __forceinline__ Vector load4(const float* matrix, unsigned rows, unsigned columns,
                                        unsigned row, unsigned column) {
  Vector value = {};
#pragma unroll
  for (unsigned i = 0; i < 4; i += ALIGNED ? 4 : 1) {
    if (WHOLE_TILES || (row < rows && column + i < columns)) {
      const float* from = matrix + (row * columns + column + i);
      if (ALIGNED) value = *reinterpret_cast<const Vector*>(from);
      if (!ALIGNED) value.part[i] = *from;
    }
  }
  return value;
}

__device__ __forceinline__ void store4(float* matrix, unsigned rows, unsigned columns, unsigned row,
                                       unsigned column, Vector value) {
#pragma unroll
  for (unsigned i = 0; i < 4; i += ALIGNED ? 4 : 1) {
    if (WHOLE_TILES || (row < rows && column + i < columns)) {
      float* to = matrix + (row * columns + column + i);
      if (ALIGNED) *reinterpret_cast<Vector*>(to) = value;
      if (!ALIGNED) *to = value.part[i];
    }
  }
}

// The column and row of this thread's i-th vector, in a piece of a matrix `width` floats wide.
__device__ __forceinline__ uint2 place(unsigned i, unsigned width) {
  const unsigned across = width / 4;
  return make_uint2(threadIdx.x % across * 4, threadIdx.x / across + i * (kThreads / across));
}

__device__ __forceinline__ Share fetch(const float* a, const float* b, unsigned rows,
                                       unsigned columns, unsigned depth, unsigned start) {
  // The last fetches are past the end, and never used. With no guards, they must repeat a tile.
  if (WHOLE_TILES) start = min(start, depth - TILE_DEPTH);
  Share share;
#pragma unroll
  for (unsigned i = 0; i < kLoadsOfA; ++i) {
    const uint2 at = place(i, TILE_DEPTH);
    share.a[i] = load4(a, rows, depth, blockIdx.y * TILE_ROWS + at.y, start + at.x);
  }
#pragma unroll
  for (unsigned i = 0; i < kLoadsOfB; ++i) {
    const uint2 at = place(i, TILE_COLUMNS);
    share.b[i] = load4(b, depth, columns, start + at.y, blockIdx.x * TILE_COLUMNS + at.x);
  }
  return share;
}

__device__ __forceinline__ void publish(const Share& share, Tiles& tiles) {
#pragma unroll
  for (unsigned i = 0; i < kLoadsOfA; ++i) {
    const uint2 at = place(i, TILE_DEPTH);
#pragma unroll
    for (unsigned k = 0; k < 4; ++k)
      tiles.a[at.x / 4][k * (TILE_ROWS / 4) + at.y / 4].part[at.y % 4] = share.a[i].part[k];
  }
#pragma unroll
  for (unsigned i = 0; i < kLoadsOfB; ++i) {
    const uint2 at = place(i, TILE_COLUMNS);
    tiles.b[at.y][at.x / 4] = share.b[i];
  }
}

// A thread's vectors are spread across the tile, so that a warp's lie side by side.
__device__ __forceinline__ Factors factors_for(const Tiles& tiles, unsigned k, unsigned x,
                                               unsigned y) {
  Factors factors;
#pragma unroll
  for (unsigned i = 0; i < THREAD_ROWS / 4; ++i)
    factors.a[i] = tiles.a[k / 4][k % 4 * (TILE_ROWS / 4) + y + i * kDown];
#pragma unroll
  for (unsigned j = 0; j < THREAD_COLUMNS / 4; ++j) factors.b[j] = tiles.b[k][x + j * kAcross];
  return factors;
}

__device__ __forceinline__ void multiply(const Factors& factors,
                                         Vector sums[THREAD_ROWS][THREAD_COLUMNS / 4]) {
#pragma unroll
  for (unsigned i = 0; i < THREAD_ROWS; ++i) {
#pragma unroll
    for (unsigned j = 0; j < THREAD_COLUMNS; ++j) {
      sums[i][j / 4].part[j % 4] += factors.a[i / 4].part[i % 4] * factors.b[j / 4].part[j % 4];
    }
  }
}

__global__ void __launch_bounds__(kThreads)
    sgemm_gpu(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c,
              unsigned rows, unsigned columns, unsigned depth) {
  __shared__ Tiles tiles[2];
  // Lanes zigzag along two rows of threads. Four neighbours then want only two vectors of each
  // tile, and NVIDIA's shared memory can serve such a request in fewer passes.
  const unsigned x = threadIdx.x / 2 % kAcross;
  const unsigned y = threadIdx.x / (2 * kAcross) * 2 + threadIdx.x % 2;

  Vector sums[THREAD_ROWS][THREAD_COLUMNS / 4] = {};
  // The multiplying runs one k behind the loading, so it starts with zeros and ends after the loop.
  Factors now = {};
  unsigned side = 0;
  publish(fetch(a, b, rows, columns, depth, 0), tiles[side]);
  Share share = fetch(a, b, rows, columns, depth, TILE_DEPTH);
  __syncthreads();

  for (unsigned start = 0; start < depth; start += TILE_DEPTH) {
#pragma unroll
    for (unsigned k = 0; k < TILE_DEPTH; ++k) {
      const Factors next = factors_for(tiles[side], k, x, y);
      multiply(now, sums);
      now = next;
    }
    // Everyone finished with the other tiles before the previous barrier.
    side ^= 1;
    publish(share, tiles[side]);
    // These loads have the whole of the next round in which to arrive. After the barrier they
    // might not: to save registers, a compiler may move them down to where they are used.
    share = fetch(a, b, rows, columns, depth, start + 2 * TILE_DEPTH);
    __syncthreads();
  }
  multiply(now, sums);

#pragma unroll
  for (unsigned i = 0; i < THREAD_ROWS; ++i) {
#pragma unroll
    for (unsigned j = 0; j < THREAD_COLUMNS / 4; ++j) {
      store4(c, rows, columns, blockIdx.y * TILE_ROWS + (y + i / 4 * kDown) * 4 + i % 4,
             blockIdx.x * TILE_COLUMNS + (x + j * kAcross) * 4, sums[i][j]);
    }
  }
}
