// Several steps of Gray-Scott for one trip to memory, shaped for a GPU.
//
// A block loads a tile and steps all of it. The cells on its rim lack a neighbour, so they go
// wrong, and with each step the wrong values creep one cell further in. After HALO steps, all but a
// border that wide is still right. Only that is stored, and the tiles overlap to make up for it.
//
// A thread keeps a column of ROWS cells in registers. It has most of their upper and lower
// neighbours already, and so reads about half as much shared memory for each.
//
// The host defines TILE_WIDTH and TILE_HEIGHT, which include the border, HALO and ROWS. `steps` is
// at most HALO.

// How fast each chemical spreads.
constexpr float DU = 0.16f;
constexpr float DV = 0.08f;

__global__ void gray_scott_gpu(const float* __restrict__ u, const float* __restrict__ v,
                               float* __restrict__ next_u, float* __restrict__ next_v,
                               unsigned width, unsigned height, unsigned steps, float feed,
                               float kill) {
  __shared__ float2 tile[TILE_HEIGHT][TILE_WIDTH];
  const unsigned column = threadIdx.x;
  const unsigned first_row = threadIdx.y * ROWS;

  // Where the thread's first cell is in the grid. Outside it, these wrap round as unsigned numbers.
  const unsigned x = blockIdx.x * (TILE_WIDTH - 2 * HALO) + column - HALO;
  const unsigned y = blockIdx.y * (TILE_HEIGHT - 2 * HALO) + first_row - HALO;

  // A remainder takes a division, so there are two for the whole column. HALO times the size is
  // added first, which is enough even on a grid 1 wide.
  const unsigned from_x = (x + HALO * width) % width;
  unsigned from_y = (y + HALO * height) % height;

  // Each cell has u in .x and v in .y, so that one access to the tile moves both.
  float2 cells[ROWS];
#pragma unroll
  for (unsigned r = 0; r < ROWS; ++r) {
    cells[r] = make_float2(u[from_y * width + from_x], v[from_y * width + from_x]);
    from_y = from_y + 1 == height ? 0 : from_y + 1;
  }

  // On the rim, any cell of the tile will do in place of the missing neighbour.
  const unsigned left = column == 0 ? column : column - 1;
  const unsigned right = column == TILE_WIDTH - 1 ? column : column + 1;
  const unsigned row_above = first_row == 0 ? first_row : first_row - 1;
  const unsigned row_below = first_row + ROWS == TILE_HEIGHT ? first_row : first_row + ROWS;

  for (unsigned taken = 0; taken < steps; ++taken) {
#pragma unroll
    for (unsigned r = 0; r < ROWS; ++r) tile[first_row + r][column] = cells[r];
    __syncthreads();

    float2 above = tile[row_above][column];
#pragma unroll
    for (unsigned r = 0; r < ROWS; ++r) {
      const float2 old = cells[r];
      const float2 below = r + 1 < ROWS ? cells[(r + 1) % ROWS] : tile[row_below][column];
      const float2 west = tile[first_row + r][left];
      const float2 east = tile[first_row + r][right];
      const float around_u = west.x + east.x + above.x + below.x;
      const float around_v = west.y + east.y + above.y + below.y;
      const float reaction = old.x * old.y * old.y;
      cells[r].x = old.x + DU * (around_u - 4.0f * old.x) - reaction + feed * (1.0f - old.x);
      cells[r].y = old.y + DV * (around_v - 4.0f * old.y) + reaction - (feed + kill) * old.y;
      above = old;
    }
    // The next step overwrites what other threads have just read.
    __syncthreads();
  }

  if (column < HALO || column >= TILE_WIDTH - HALO || x >= width) return;
#pragma unroll
  for (unsigned r = 0; r < ROWS; ++r) {
    const unsigned row = first_row + r;
    if (row >= HALO && row < TILE_HEIGHT - HALO && y + r < height) {
      next_u[(y + r) * width + x] = cells[r].x;
      next_v[(y + r) * width + x] = cells[r].y;
    }
  }
}
