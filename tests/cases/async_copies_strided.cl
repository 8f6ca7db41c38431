// Asynchronous copies of several element sizes, strided and not. The result is PoCL's.
__kernel void copies(__global const uint* in, __global uint* copies, __global uint* out) {
  const uint rank = get_local_id(0), id = get_global_id(0), group = get_group_id(0);
  __local uint words[50];
  __local uchar bytes[37];
  __local ushort2 pairs[9];
  __local uint4 quads[5];
  prefetch(in + id, 4);
  event_t events[2];
  events[0] = async_work_group_copy(words, in + group, 50, 0);
  events[0] = async_work_group_copy(quads, (__global const uint4*)in + group, 5, events[0]);
  events[1] = async_work_group_strided_copy(bytes, (__global const uchar*)in + 4 * group, 37, 2, 0);
  events[1] = async_work_group_strided_copy(pairs, (__global const ushort2*)in, 9, 3, events[1]);
  wait_group_events(2, events);
  uint sum = words[49 - rank] + 3 * bytes[36 - rank] + 5 * pairs[rank % 9].x + 7 * quads[rank % 5].w;
  barrier(CLK_LOCAL_MEM_FENCE);
  events[0] = async_work_group_strided_copy(copies + group * 256, words, 50, 3, 0);
  events[1] = async_work_group_copy((__global uint4*)copies + group * 64 + 50, quads, 5, 0);
  wait_group_events(2, events);
  out[id] = sum + 11 * copies[group * 256 + 3 * (49 - rank)] + 13 * copies[group * 256 + 219 - rank % 20];
}
// launch: --groups 3 --group-size 24 --arg u32[1024]:iota --arg u32[768]:zeros --arg u32[72]
// expect: clean
// result: 2 910 874 943 910 976 806 869 842
