kernel void send(global int* out) {
  local int row[16];
  row[get_local_id(0)] = 7;
  barrier(CLK_LOCAL_MEM_FENCE);
  event_t sent = async_work_group_copy(out, row, 16, 0);
}
// launch: --groups 1 --group-size 16 --arg i32[16]
// expect: race 5
// says: ends without waiting
// repair: 16, 0); => 16, 0); wait_group_events(1, &sent);
