kernel void fetch(global const int* in, global int* out) {
  local int row[16];
  event_t got = async_work_group_copy(row, in + get_global_id(0), 16, 0);
  wait_group_events(1, &got);
  out[get_global_id(0)] = row[get_local_id(0)];
}
// launch: --groups 1 --group-size 16 --arg i32[32]:iota --arg i32[16]
// expect: divergent-barrier 3
// says: different arguments
// repair: in + get_global_id(0) => in + 16 * get_group_id(0)
