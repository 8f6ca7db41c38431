// All the groups add to one counter, with an atomic that holds only within a group.
__kernel void count(__global atomic_int* total) {
  atomic_fetch_add_explicit(total, 1, memory_order_relaxed, memory_scope_work_group);
}
// launch: --groups 2 --group-size 8 --options -cl-std=CL2.0 --arg i32[1]:zeros
// expect: race 3
// repair: memory_scope_work_group => memory_scope_device
