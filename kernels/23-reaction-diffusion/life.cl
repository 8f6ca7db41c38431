// One generation of the Game of Life, on a grid whose edges wrap round. A cell holds 1 or 0.
__kernel void life(__global const uint* cells, __global uint* next, uint width, uint height) {
  const uint x = get_global_id(0);
  const uint y = get_global_id(1);
  // TODO: if (x, y) is in the grid, count the living among its eight neighbours in cells.

  // TODO: store 1 in next if there are three, or if there are two and the cell is alive itself.
  // Otherwise store 0.
}
