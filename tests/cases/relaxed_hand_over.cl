kernel void relay(global int* data, global atomic_int* ready) {
  if (get_group_id(0) == 0) {
    data[0] = 5;
    atomic_store_explicit(ready, 1, memory_order_relaxed);
  } else if (atomic_load_explicit(ready, memory_order_acquire) == 1) {
    data[1] = data[0];
  }
}
// launch: --groups 2 --group-size 1 --arg i32[2]:zeros --arg i32[1]:zeros
// expect: race 3,6
// repair: memory_order_relaxed => memory_order_release
