// Each group adds to the running total of the one before it.
kernel void relay(global int* totals, volatile global int* turn) {
  const int g = get_group_id(0);
  while (atomic_add(turn, 0) != g) {
  }
  const int before = g == 0 ? 0 : totals[g - 1];
  totals[g] = before + g;
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  atomic_inc(turn);
}
// launch: --groups 4 --group-size 1 --arg i32[4] --arg i32[1]:zeros
// expect: race 6
// says: the reader has no fence
// repair: const int before => mem_fence(CLK_GLOBAL_MEM_FENCE); const int before
