// OpenCL's sub-group functions, in a group whose last sub-group is not full.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_subgroups : enable

// report[0] counts the checks that failed, and report[1] is the line of the first.
#define CHECK(condition) \
  if (!(condition) && atomic_inc(report) == 0) report[1] = __LINE__
#define VALUE(T, k) ((T)((int)((k) * 7 % 11) - 4) * (T)(sizeof(T) == 8 ? 1L << 33 : 1))

#define SCANS(T, name, identity, combined)                  \
  {                                                         \
    T all = identity, before = all, through = all;          \
    for (uint k = 0; k < size; ++k) {                       \
      const T x = VALUE(T, first + k);                      \
      if (k == lane) before = all;                          \
      all = combined;                                       \
      if (k == lane) through = all;                         \
    }                                                       \
    CHECK(sub_group_reduce_##name(own) == all);             \
    CHECK(sub_group_scan_inclusive_##name(own) == through); \
    CHECK(sub_group_scan_exclusive_##name(own) == before);  \
  }

#define FUNCTIONS(T, least, greatest)                                                    \
  {                                                                                      \
    const T own = VALUE(T, id);                                                          \
    SCANS(T, add, 0, all + x)                                                            \
    SCANS(T, min, greatest, x < all ? x : all)                                           \
    SCANS(T, max, least, x > all ? x : all)                                              \
    CHECK(sub_group_broadcast(own, 2) == VALUE(T, first + 2));                           \
    CHECK(sub_group_shuffle(own, size - 1 - lane) == VALUE(T, first + size - 1 - lane)); \
    CHECK(sub_group_shuffle_xor(own, 3) == VALUE(T, id ^ 3));                            \
    const T up = sub_group_shuffle_up(own, 1), down = sub_group_shuffle_down(own, 2);    \
    CHECK(lane < 1 || up == VALUE(T, id - 1));                                           \
    CHECK(lane + 2 >= size || down == VALUE(T, id + 2));                                 \
  }

__kernel void sub_groups(__global int* report) {
  const uint id = get_local_id(0), width = get_max_sub_group_size();
  const uint lane = id % width, first = id - lane, size = min(width, 76 - first);
  CHECK(get_sub_group_local_id() == lane && get_sub_group_id() == id / width);
  CHECK(get_sub_group_size() == size && get_num_sub_groups() == 75 / width + 1);
  CHECK(get_enqueued_num_sub_groups() == get_num_sub_groups());
  CHECK(sub_group_any(lane == 3) && !sub_group_any(lane == size));
  CHECK(sub_group_all(lane + 1) && !sub_group_all(lane));
  FUNCTIONS(int, INT_MIN, INT_MAX)
  FUNCTIONS(uint, 0, UINT_MAX)
  FUNCTIONS(long, LONG_MIN, LONG_MAX)
  FUNCTIONS(ulong, 0, ULONG_MAX)
  FUNCTIONS(float, -INFINITY, INFINITY)
  FUNCTIONS(double, -INFINITY, INFINITY)

  __local uint passed[76];
  passed[id] = id;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  CHECK(passed[id ^ 1] == (id ^ 1));
}
// launch: --groups 2 --group-size 76 --arg i32[2]:zeros
// expect: clean
// result: 0 0 0
