// OpenCL C's work-item functions, atomics and fences.
// launch: --groups 2,3,2 --group-size 4,2,3 --arg u32[1024]:random --arg u64[36864]:zeros --arg i32[8]:zeros
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define SLOTS 128
#define PUT(n, x) (*next++ = (x))

#define AXIS(axis)                                                                     \
  PUT(, get_global_id(axis)); PUT(, get_global_size(axis)); PUT(, get_local_id(axis)); \
  PUT(, get_local_size(axis)); PUT(, get_group_id(axis)); PUT(, get_num_groups(axis)); \
  PUT(, get_global_offset(axis));

// Each work-item has a cell of its own, so that the old values do not depend on any order.
#define ATOMICS(prefix, T, cell)                                                             \
  {                                                                                          \
    const T x = in[id] * 77 - 9000, y = (T)in[id + 1] - 128;                                 \
    *cell = x;                                                                               \
    PUT(, prefix##_add(cell, y)); PUT(, prefix##_sub(cell, x)); PUT(, prefix##_inc(cell));   \
    PUT(, prefix##_dec(cell)); PUT(, prefix##_min(cell, y)); PUT(, prefix##_max(cell, x));   \
    PUT(, prefix##_xor(cell, y)); PUT(, prefix##_and(cell, x)); PUT(, prefix##_or(cell, y)); \
    PUT(, prefix##_xchg(cell, x)); PUT(, prefix##_cmpxchg(cell, x + id % 2, y));             \
    PUT(, *cell);                                                                            \
  }

__kernel void work_items(__global const uint* in, __global ulong* out, __global int* totals) {
  const uint group = (get_group_id(2) * 3 + get_group_id(1)) * 2 + get_group_id(0);
  const uint rank = (get_local_id(2) * 2 + get_local_id(1)) * 4 + get_local_id(0);
  const uint id = group * 24 + rank;
  __global ulong* next = out + id * SLOTS;
  PUT(, get_work_dim());
  AXIS(0) AXIS(1) AXIS(2) AXIS(in[id] % 3)

  __local long longs[24];
  __local int ints[24];
  __local float floats[24];
  __global ulong* spare = out + id * SLOTS + SLOTS - 2;
  ATOMICS(atomic, int, (ints + rank))
  ATOMICS(atomic, uint, ((__global uint*)spare))
  ATOMICS(atom, uint, ((__local uint*)ints + rank))
  ATOMICS(atom, int, ((__global int*)spare))
  ATOMICS(atom, long, (longs + rank))
  ATOMICS(atom, ulong, (spare + 1))
  floats[rank] = in[id];
  PUT(, atomic_xchg(floats + rank, 7.0f)); PUT(, floats[rank]);
  mem_fence(CLK_LOCAL_MEM_FENCE);
  read_mem_fence(CLK_GLOBAL_MEM_FENCE);
  write_mem_fence(CLK_GLOBAL_MEM_FENCE);

  const int x = (int)in[id] - 128;
  atomic_add(totals, x); atomic_sub(totals + 1, x); atomic_inc(totals + 2);
  atomic_dec(totals + 3);
  atomic_min(totals + 4, x); atomic_max(totals + 5, x); atomic_or(totals + 6, x & 0x55);
  atomic_xor(totals + 7, x);
}
