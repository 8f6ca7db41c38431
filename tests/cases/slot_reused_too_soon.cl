kernel void less_leader(global int* x) {
  local int slots[8];
  const int t = get_local_id(0);
  slots[t] = x[t];
  barrier(CLK_LOCAL_MEM_FENCE);
  const int leader = slots[0];
  slots[t] = x[t] - leader;
}
// launch: --groups 1 --group-size 8 --arg i32[8]:iota
// expect: race 6
// says: Put barrier(CLK_LOCAL_MEM_FENCE) between
// repair: = slots[0]; => = slots[0]; barrier(CLK_LOCAL_MEM_FENCE);
