#version 450
#extension GL_EXT_control_flow_attributes : require
// A transpose shaped for a GPU. Memory runs at full speed only while many loads are on their way.
// The lesson's invocations have 16 bytes each on the way, in four loads; these have 64, in as many.
// An invocation loads a square of WIDTH x WIDTH floats as WIDTH vectors and transposes it in
// registers. Shared memory then only has to move whole squares, so its accesses are vectors too.
//
// Launch one workgroup for each TILE x TILE square of source. A vector must start at a multiple of
// its own size, so WIDTH (1, 2 or 4) must divide both `rows` and `columns`. TILE and GROUP_SIZE are
// powers of two, and a tile has at least one square for each invocation.
#ifndef TILE
#define TILE 64
#endif
#ifndef WIDTH
#define WIDTH 4
#endif
#ifndef GROUP_SIZE
#define GROUP_SIZE 256
#endif

// Squares along one side of a tile, and for each invocation.
const uint kSide = TILE / WIDTH;
const uint kSquares = kSide * kSide / GROUP_SIZE;

#if WIDTH == 4
#define Vector vec4
#define PART(vector, i) vector[i]
#elif WIDTH == 2
#define Vector vec2
#define PART(vector, i) vector[i]
#else
#define Vector float
#define PART(vector, i) vector
#endif

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) restrict readonly buffer Source { Vector source[]; };
layout(std430, binding = 1) restrict writeonly buffer Target { Vector target[]; };
layout(push_constant) uniform Arguments { uint rows; uint columns; };

// Row i of the square that will be written at (x, y) is in tile[i][y][x ^ y]. The exclusive or
// shuffles each row of the tile differently, so a column meets every bank. It does the work of the
// lesson's padding, and takes no space: this is just the 16 KiB that Vulkan guarantees.
shared Vector tile[WIDTH][kSide][kSide];

void main() {
  const uint top = gl_WorkGroupID.y * TILE;
  const uint left = gl_WorkGroupID.x * TILE;
  const uint x = gl_LocalInvocationID.x % kSide;
  const uint first_y = gl_LocalInvocationID.x / kSide;

  // Every load is started before any is waited for.
  Vector squares[kSquares][WIDTH];
  [[unroll]] for (uint s = 0; s < kSquares; ++s) {
    const uint row = top + (first_y + s * GROUP_SIZE / kSide) * WIDTH;
    const uint column = left + x * WIDTH;
    [[unroll]] for (uint i = 0; i < WIDTH; ++i) squares[s][i] = Vector(0.0);
    if (row < rows && column < columns) {
      [[unroll]] for (uint i = 0; i < WIDTH; ++i) {
        squares[s][i] = source[((row + i) * columns + column) / WIDTH];
      }
    }
  }

  [[unroll]] for (uint s = 0; s < kSquares; ++s) {
    const uint y = first_y + s * GROUP_SIZE / kSide;
    [[unroll]] for (uint i = 0; i < WIDTH; ++i) {
      Vector turned;
      [[unroll]] for (uint j = 0; j < WIDTH; ++j) PART(turned, j) = PART(squares[s][j], i);
      tile[i][x][y ^ x] = turned;
    }
  }
  barrier();

  [[unroll]] for (uint s = 0; s < kSquares; ++s) {
    const uint y = first_y + s * GROUP_SIZE / kSide;
    const uint row = top + x * WIDTH;
    const uint column = left + y * WIDTH;
    if (row < rows && column < columns) {
      [[unroll]] for (uint i = 0; i < WIDTH; ++i) {
        target[((column + i) * rows + row) / WIDTH] = tile[i][y][x ^ y];
      }
    }
  }
}
