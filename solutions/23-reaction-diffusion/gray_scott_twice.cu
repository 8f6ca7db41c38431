// Two steps of Gray-Scott in one launch. The step in between never leaves shared memory.
// The host defines TILE, and launches blocks of TILE x TILE.

// How fast each chemical spreads.
constexpr float DU = 0.16f;
constexpr float DV = 0.08f;
// The tile with a halo of two, and with a halo of one.
constexpr unsigned OUTER = TILE + 4;
constexpr unsigned INNER = TILE + 2;

// A cell's next u and next v. `around` is the sum of its four neighbours in that chemical.
__device__ float step_u(float old_u, float old_v, float around, float feed_rate) {
  return old_u + DU * (around - 4.0f * old_u) - old_u * old_v * old_v + feed_rate * (1.0f - old_u);
}

__device__ float step_v(float old_u, float old_v, float around, float feed_rate, float kill_rate) {
  return old_v + DV * (around - 4.0f * old_v) + old_u * old_v * old_v -
         (feed_rate + kill_rate) * old_v;
}

__global__ void gray_scott_twice(const float* u, const float* v, float* next_u, float* next_v,
                                 unsigned width, unsigned height, float feed, float kill) {
  __shared__ float u0[OUTER][OUTER];
  __shared__ float v0[OUTER][OUTER];
  __shared__ float u1[INNER][INNER];
  __shared__ float v1[INNER][INNER];
  const unsigned tx = threadIdx.x;
  const unsigned ty = threadIdx.y;
  const unsigned left = blockIdx.x * TILE;
  const unsigned top = blockIdx.y * TILE;

  // Twice the size is added before the %, so that taking 2 away is safe even on a grid 1 wide.
  for (unsigned cell = ty * TILE + tx; cell < OUTER * OUTER; cell += TILE * TILE) {
    const unsigned row = cell / OUTER;
    const unsigned column = cell % OUTER;
    const unsigned from_x = (left + column + 2 * width - 2) % width;
    const unsigned from_y = (top + row + 2 * height - 2) % height;
    u0[row][column] = u[from_y * width + from_x];
    v0[row][column] = v[from_y * width + from_x];
  }
  __syncthreads();

  // The first step, for the tile and one ring round it. [r][c] of u0 is [r - 1][c - 1] of u1.
  for (unsigned cell = ty * TILE + tx; cell < INNER * INNER; cell += TILE * TILE) {
    const unsigned r = cell / INNER + 1;
    const unsigned c = cell % INNER + 1;
    const float around_u = u0[r][c - 1] + u0[r][c + 1] + u0[r - 1][c] + u0[r + 1][c];
    const float around_v = v0[r][c - 1] + v0[r][c + 1] + v0[r - 1][c] + v0[r + 1][c];
    u1[r - 1][c - 1] = step_u(u0[r][c], v0[r][c], around_u, feed);
    v1[r - 1][c - 1] = step_v(u0[r][c], v0[r][c], around_v, feed, kill);
  }
  __syncthreads();

  // The second step, for the tile alone.
  const unsigned x = left + tx;
  const unsigned y = top + ty;
  if (x < width && y < height) {
    const unsigned r = ty + 1;
    const unsigned c = tx + 1;
    const float around_u = u1[r][c - 1] + u1[r][c + 1] + u1[r - 1][c] + u1[r + 1][c];
    const float around_v = v1[r][c - 1] + v1[r][c + 1] + v1[r - 1][c] + v1[r + 1][c];
    next_u[y * width + x] = step_u(u1[r][c], v1[r][c], around_u, feed);
    next_v[y * width + x] = step_v(u1[r][c], v1[r][c], around_v, feed, kill);
  }
}
