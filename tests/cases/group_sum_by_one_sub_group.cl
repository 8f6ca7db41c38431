kernel void total(global const int* x, global int* sums) {
  const int sum = sub_group_reduce_add(x[get_global_id(0)]);
  if (get_local_id(0) == 0) atomic_add(&sums[get_group_id(0)], sum);
}
// launch: --groups 2 --group-size 32 --arg i32[64]:ones --arg i32[2]:zeros
// expect: subgroup-size 2
// says: `sums`[0] is 32 with 32 lanes, and 8 with 8
// repair: get_local_id(0) => get_sub_group_local_id()
