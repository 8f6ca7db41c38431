#version 450
#extension GL_EXT_control_flow_attributes : require
// Several steps of Gray-Scott for one trip to memory, shaped for a GPU.
//
// A workgroup loads a tile and steps all of it. The cells on its rim lack a neighbour, so they go
// wrong, and with each step the wrong values creep one cell further in. After HALO steps, all but a
// border that wide is still right. Only that is stored, and the tiles overlap to make up for it.
//
// An invocation keeps a column of ROWS cells in registers. It has most of their upper and lower
// neighbours already, and so reads about half as much shared memory for each.
//
// The host defines TILE_WIDTH and TILE_HEIGHT, which include the border, HALO and ROWS. `steps` is
// at most HALO.

layout(local_size_x = TILE_WIDTH, local_size_y = TILE_HEIGHT / ROWS) in;

layout(std430, binding = 0) readonly buffer U { float u[]; };
layout(std430, binding = 1) readonly buffer V { float v[]; };
layout(std430, binding = 2) restrict buffer NextU { float next_u[]; };
layout(std430, binding = 3) restrict buffer NextV { float next_v[]; };
layout(push_constant) uniform Arguments {
  uint width;
  uint height;
  uint steps;
  float feed;
  float kill;
};

shared vec2 tile[TILE_HEIGHT][TILE_WIDTH];

// How fast each chemical spreads.
const float DU = 0.16;
const float DV = 0.08;

void main() {
  const uint column = gl_LocalInvocationID.x;
  const uint first_row = gl_LocalInvocationID.y * ROWS;

  // Where the invocation's first cell is in the grid. Outside it, these wrap round as unsigned
  // numbers.
  const uint x = gl_WorkGroupID.x * (TILE_WIDTH - 2 * HALO) + column - HALO;
  const uint y = gl_WorkGroupID.y * (TILE_HEIGHT - 2 * HALO) + first_row - HALO;

  // A remainder takes a division, so there are two for the whole column. HALO times the size is
  // added first, which is enough even on a grid 1 wide.
  const uint from_x = (x + HALO * width) % width;
  uint from_y = (y + HALO * height) % height;

  // Each cell has u in .x and v in .y, so that one access to the tile moves both.
  vec2 cells[ROWS];
  [[unroll]] for (uint r = 0; r < ROWS; ++r) {
    cells[r] = vec2(u[from_y * width + from_x], v[from_y * width + from_x]);
    from_y = from_y + 1 == height ? 0 : from_y + 1;
  }

  // On the rim, any cell of the tile will do in place of the missing neighbour.
  const uint left = column == 0 ? column : column - 1;
  const uint right = column == TILE_WIDTH - 1 ? column : column + 1;
  const uint row_above = first_row == 0 ? first_row : first_row - 1;
  const uint row_below = first_row + ROWS == TILE_HEIGHT ? first_row : first_row + ROWS;

  for (uint taken = 0; taken < steps; ++taken) {
    [[unroll]] for (uint r = 0; r < ROWS; ++r) tile[first_row + r][column] = cells[r];
    barrier();

    vec2 above = tile[row_above][column];
    [[unroll]] for (uint r = 0; r < ROWS; ++r) {
      const vec2 old = cells[r];
      const vec2 below = r + 1 < ROWS ? cells[(r + 1) % ROWS] : tile[row_below][column];
      const vec2 west = tile[first_row + r][left];
      const vec2 east = tile[first_row + r][right];
      const float around_u = west.x + east.x + above.x + below.x;
      const float around_v = west.y + east.y + above.y + below.y;
      const float reaction = old.x * old.y * old.y;
      cells[r].x = old.x + DU * (around_u - 4.0 * old.x) - reaction + feed * (1.0 - old.x);
      cells[r].y = old.y + DV * (around_v - 4.0 * old.y) + reaction - (feed + kill) * old.y;
      above = old;
    }
    // The next step overwrites what other invocations have just read.
    barrier();
  }

  if (column < HALO || column >= TILE_WIDTH - HALO || x >= width) return;
  [[unroll]] for (uint r = 0; r < ROWS; ++r) {
    const uint row = first_row + r;
    if (row >= HALO && row < TILE_HEIGHT - HALO && y + r < height) {
      next_u[(y + r) * width + x] = cells[r].x;
      next_v[(y + r) * width + x] = cells[r].y;
    }
  }
}
