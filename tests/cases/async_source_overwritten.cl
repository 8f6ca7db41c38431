kernel void two_rows(global int* out) {
  local int row[16];
  const int t = get_local_id(0);
  row[t] = t;
  barrier(CLK_LOCAL_MEM_FENCE);
  event_t sent = async_work_group_copy(out, row, 16, 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  row[t] = -t;
  wait_group_events(1, &sent);
}
// launch: --groups 1 --group-size 16 --arg i32[16]
// expect: race 8
// says: may still be in flight
// repair: row[t] = -t; => wait_group_events(1, &sent); row[t] = -t;
