kernel void row_ends(global const int* grid, global int* ends) {
  const int row = get_global_id(0);
  ends[row] = grid[row, 3];
}
// launch: --groups 1 --group-size 4 --arg i32[16]:iota --arg i32[4]
// expect: compile-warning 3
// says: a comma
// repair: row, 3 => row * 4 + 3
