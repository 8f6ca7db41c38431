kernel void rank(global int* out, global atomic_int* total) {
  int t = get_local_linear_id();
  int before = work_group_scan_exclusive_add(2);
  int most = work_group_reduce_max(t);
  int last = work_group_broadcast(before, get_local_size(0) - 1);
  if (t == 70) { out[0] = before; out[1] = most; out[2] = last; }
  atomic_fetch_add_explicit(total, 1, memory_order_relaxed);
}
// launch: --groups 1 --group-size 96 --arg i32[3] --arg i32[1]:zeros --options=-cl-std=CL2.0
// expect: clean
// result: 0 140 95 190
