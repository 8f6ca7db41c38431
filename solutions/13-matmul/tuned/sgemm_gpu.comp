#version 450
#extension GL_EXT_control_flow_attributes : require
// c = a b, shaped for a GPU. It is the lesson's register blocking, with three more ideas that leave
// little but multiply-adds in the loop:
//
// - Loads are vec4s. An invocation's 8 x 8 sums then need 4 loads for each 64 multiply-adds.
//   For a large product it has 8 x 16 sums, which need 6 for each 128.
// - The next tiles travel from global memory while this round's are multiplied. They go into a
//   second pair of tiles, so one barrier a round is enough. This is double buffering.
// - In the same way, the factors for k + 1 leave shared memory while those for k are multiplied.
//
// Launch one workgroup for each TILE_ROWS x TILE_COLUMNS piece of c.
// Those are 64 or 128, TILE_DEPTH is 8 or 16, the THREAD sizes are 4, 8 or 16, and each tile has a
// vector for every invocation. Two promises make the kernel faster: ALIGNED, that `columns` and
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

const uint kDown = TILE_ROWS / THREAD_ROWS;
const uint kAcross = TILE_COLUMNS / THREAD_COLUMNS;
const uint kThreads = kDown * kAcross;
// The vectors of each tile that one invocation brings from global memory.
const uint kLoadsOfA = TILE_ROWS * TILE_DEPTH / 4 / kThreads;
const uint kLoadsOfB = TILE_DEPTH * TILE_COLUMNS / 4 / kThreads;

// The matrices move in pieces of kWidth floats. PIECE is the one at component i of a vec4.
#if ALIGNED
const uint kWidth = 4;
#define Piece vec4
#define PIECE(vector, i) vector
#else
const uint kWidth = 1;
#define Piece float
#define PIECE(vector, i) vector[i]
#endif

layout(local_size_x = kThreads) in;

layout(std430, binding = 0) restrict readonly buffer A { Piece a[]; };
layout(std430, binding = 1) restrict readonly buffer B { Piece b[]; };
layout(std430, binding = 2) restrict writeonly buffer C { Piece c[]; };
layout(push_constant) uniform Arguments { uint rows; uint columns; uint depth; };

// a's tile is stored transposed, so that one vector holds four rows' factors for one k. A row of
// the array has four values of k, and the spare vectors spread a subgroup's stores over the banks.
shared vec4 a_tiles[2][TILE_DEPTH / 4][TILE_ROWS + 32 / TILE_DEPTH];
shared vec4 b_tiles[2][TILE_DEPTH][TILE_COLUMNS / 4];

// An invocation's share of the next tiles, on its way to shared memory.
struct Share {
  vec4 a[kLoadsOfA];
  vec4 b[kLoadsOfB];
};

// What an invocation multiplies for one k.
struct Factors {
  vec4 a[THREAD_ROWS / 4];
  vec4 b[THREAD_COLUMNS / 4];
};

// Each invocation has its own.
vec4 sums[THREAD_ROWS][THREAD_COLUMNS / 4];

bool is_inside(uint rows, uint columns, uint row, uint column) {
  return WHOLE_TILES == 1 || (row < rows && column < columns);
}

// Four neighbours in a row of a, with zeros for those past its edges.
vec4 load_a(uint row, uint k) {
  vec4 value = vec4(0.0);
  [[unroll]] for (uint i = 0; i < 4; i += kWidth) {
    if (is_inside(rows, depth, row, k + i)) PIECE(value, i) = a[(row * depth + k + i) / kWidth];
  }
  return value;
}

// The same for b, since a buffer cannot be a function's argument.
vec4 load_b(uint k, uint column) {
  vec4 value = vec4(0.0);
  [[unroll]] for (uint i = 0; i < 4; i += kWidth) {
    if (is_inside(depth, columns, k, column + i)) {
      PIECE(value, i) = b[(k * columns + column + i) / kWidth];
    }
  }
  return value;
}

void store_c(uint row, uint column, vec4 value) {
  [[unroll]] for (uint i = 0; i < 4; i += kWidth) {
    if (is_inside(rows, columns, row, column + i)) {
      c[(row * columns + column + i) / kWidth] = PIECE(value, i);
    }
  }
}

// The column and row of this invocation's i-th vector, in a piece of a matrix `width` floats wide.
uvec2 place(uint i, uint width) {
  const uint t = gl_LocalInvocationID.x;
  const uint across = width / 4;
  return uvec2(t % across * 4, t / across + i * (kThreads / across));
}

Share fetch(uint start) {
  // The last fetches are past the end, and never used. With no guards, they must repeat a tile.
  if (WHOLE_TILES == 1) start = min(start, depth - TILE_DEPTH);
  Share share;
  [[unroll]] for (uint i = 0; i < kLoadsOfA; ++i) {
    const uvec2 at = place(i, TILE_DEPTH);
    share.a[i] = load_a(gl_WorkGroupID.y * TILE_ROWS + at.y, start + at.x);
  }
  [[unroll]] for (uint i = 0; i < kLoadsOfB; ++i) {
    const uvec2 at = place(i, TILE_COLUMNS);
    share.b[i] = load_b(start + at.y, gl_WorkGroupID.x * TILE_COLUMNS + at.x);
  }
  return share;
}

void publish(Share share, uint side) {
  [[unroll]] for (uint i = 0; i < kLoadsOfA; ++i) {
    const uvec2 at = place(i, TILE_DEPTH);
    [[unroll]] for (uint k = 0; k < 4; ++k) {
      a_tiles[side][at.x / 4][k * (TILE_ROWS / 4) + at.y / 4][at.y % 4] = share.a[i][k];
    }
  }
  [[unroll]] for (uint i = 0; i < kLoadsOfB; ++i) {
    const uvec2 at = place(i, TILE_COLUMNS);
    b_tiles[side][at.y][at.x / 4] = share.b[i];
  }
}

// An invocation's vectors are spread across the tile, so that a subgroup's lie side by side.
Factors factors_for(uint side, uint k, uint x, uint y) {
  Factors factors;
  [[unroll]] for (uint i = 0; i < THREAD_ROWS / 4; ++i) {
    factors.a[i] = a_tiles[side][k / 4][k % 4 * (TILE_ROWS / 4) + y + i * kDown];
  }
  [[unroll]] for (uint j = 0; j < THREAD_COLUMNS / 4; ++j) {
    factors.b[j] = b_tiles[side][k][x + j * kAcross];
  }
  return factors;
}

void multiply(Factors factors) {
  [[unroll]] for (uint i = 0; i < THREAD_ROWS; ++i) {
    [[unroll]] for (uint j = 0; j < THREAD_COLUMNS / 4; ++j) {
      sums[i][j] = fma(vec4(factors.a[i / 4][i % 4]), factors.b[j], sums[i][j]);
    }
  }
}

void main() {
  // Lanes zigzag along two rows of invocations. Four neighbours then want only two vectors of each
  // tile, and NVIDIA's shared memory can serve such a request in fewer passes.
  const uint t = gl_LocalInvocationID.x;
  const uint x = t / 2 % kAcross;
  const uint y = t / (2 * kAcross) * 2 + t % 2;

  [[unroll]] for (uint i = 0; i < THREAD_ROWS; ++i) {
    [[unroll]] for (uint j = 0; j < THREAD_COLUMNS / 4; ++j) sums[i][j] = vec4(0.0);
  }
  // The multiplying runs one k behind the loading, so it starts with zeros and ends after the loop.
  Factors now;
  [[unroll]] for (uint i = 0; i < THREAD_ROWS / 4; ++i) now.a[i] = vec4(0.0);
  [[unroll]] for (uint j = 0; j < THREAD_COLUMNS / 4; ++j) now.b[j] = vec4(0.0);
  uint side = 0;
  publish(fetch(0), side);
  Share share = fetch(TILE_DEPTH);
  barrier();

  for (uint start = 0; start < depth; start += TILE_DEPTH) {
    [[unroll]] for (uint k = 0; k < TILE_DEPTH; ++k) {
      const Factors next = factors_for(side, k, x, y);
      multiply(now);
      now = next;
    }
    // Everyone finished with the other tiles before the previous barrier.
    side ^= 1;
    publish(share, side);
    // These loads have the whole of the next round in which to arrive. After the barrier they
    // might not: to save registers, a compiler may move them down to where they are used.
    share = fetch(start + 2 * TILE_DEPTH);
    barrier();
  }
  multiply(now);

  [[unroll]] for (uint i = 0; i < THREAD_ROWS; ++i) {
    [[unroll]] for (uint j = 0; j < THREAD_COLUMNS / 4; ++j) {
      store_c(gl_WorkGroupID.y * TILE_ROWS + (y + i / 4 * kDown) * 4 + i % 4,
              gl_WorkGroupID.x * TILE_COLUMNS + (x + j * kAcross) * 4, sums[i][j]);
    }
  }
}
