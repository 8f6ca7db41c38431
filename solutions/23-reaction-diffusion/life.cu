// One generation of the Game of Life, on a grid whose edges wrap round. A cell holds 1 or 0.
__global__ void life(const unsigned* cells, unsigned* next, unsigned width, unsigned height) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  // The columns on each side, and where the three rows start. Adding the size before the % keeps
  // 0 - 1 from becoming a huge number.
  const unsigned left = (x + width - 1) % width;
  const unsigned right = (x + 1) % width;
  const unsigned above = (y + height - 1) % height * width;
  const unsigned row = y * width;
  const unsigned below = (y + 1) % height * width;

  const unsigned neighbours = cells[above + left] + cells[above + x] + cells[above + right] +
                              cells[row + left] + cells[row + right] + cells[below + left] +
                              cells[below + x] + cells[below + right];
  const bool alive = cells[row + x] == 1;
  next[row + x] = neighbours == 3 || (alive && neighbours == 2) ? 1 : 0;
}
