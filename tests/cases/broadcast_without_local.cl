kernel void less_first(global int* x) {
  int first;
  if (get_local_id(0) == 0) first = x[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  x[get_global_id(0)] -= first;
}
// launch: --groups 1 --group-size 8 --arg i32[8]:iota
// expect: uninitialized 5
// says: declare it `local`
// repair: int first; => local int first;
