kernel void milliseconds(global const int* days, global long* result) {
  const int i = get_global_id(0);
  result[i] = days[i] * 86400000;
}
// launch: --groups 1 --group-size 32 --arg i32[32]:iota --arg i64[32]
// expect: overflow 3
// says: 25 * 86400000
// repair: 86400000 => 86400000L
