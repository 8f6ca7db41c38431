kernel void tally(volatile global int* lock, global int* total) {
  if (get_local_id(0) >= 4) return;
  while (atomic_cmpxchg(lock, 0, 1) != 0) {
  }
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  *total += 1;
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  atomic_xchg(lock, 0);
}
// launch: --groups 2 --group-size 32 --arg i32[1]:zeros --arg i32[1]:zeros
// expect: hang 3
// says: spin on a lock
// repair: >= 4 => >= 1
