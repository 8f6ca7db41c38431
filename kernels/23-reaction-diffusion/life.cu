// One generation of the Game of Life, on a grid whose edges wrap round. A cell holds 1 or 0.
__global__ void life(const unsigned* cells, unsigned* next, unsigned width, unsigned height) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  // TODO: if (x, y) is in the grid, count the living among its eight neighbours in cells.

  // TODO: store 1 in next if there are three, or if there are two and the cell is alive itself.
  // Otherwise store 0.
}
