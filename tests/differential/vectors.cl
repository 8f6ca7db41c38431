// OpenCL C's vector loads and stores, halves and shuffles.
// launch: --groups 1 --group-size 32 --arg f32[96]:random --arg f32[28800]:zeros
// tolerance: 0
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define SLOTS 900
#define vload(offset, from) (from)[offset]
#define vstore(value, offset, to) ((to)[offset] = (value))
// Appends n numbers to this work-item's results. A blank n means a scalar.
#define PUT(n, x) (vstore##n(x, 0, next), next += n + 0 ? n + 0 : 1)
#define AS_FLOAT(n, x) PUT(n, convert_float##n(x))

__constant float table[40] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3, 2, 3, 8, 4};
// None is below the least half, where libclc's _rtp gives 0.
__constant float edges[8] = {65504, 65520, -1e9f, 6e-8f, 8.9e-8f, -1e-5f, 2049, INFINITY};

#define MOVE(T, space, n)                                             \
  {                                                                   \
    space T* at = (space T*)space##_room;                             \
    vstore##n(convert_##T##n(vload##n(1, in + id) * 100), 1, at + 1); \
    AS_FLOAT(n, vload##n(0, at + 1 + n));                             \
  }

#define HALF(n, rounding, T)                                            \
  vstore_half##n##rounding(convert_##T##n(vload##n(0, xs)), 1, halves); \
  PUT(n, vload_half##n(1, halves) * 0x1p24f);

#define ALIGNED_HALF(n, rounding)                        \
  vstorea_half##n##rounding(vload##n(0, xs), 1, halves); \
  PUT(n, vloada_half##n(1, halves)); PUT(, vload_half(n == 3 ? 4 : n, halves));

#define HALVES(n, T) \
  HALF(n, , T) HALF(n, _rte, T) HALF(n, _rtz, T) HALF(n, _rtp, T) HALF(n, _rtn, T)

#define SHUFFLES(T, Mask, m, n)                                         \
  {                                                                     \
    const T##m x = convert_##T##m(vload##m(0, in + id) * 100);          \
    const T##m y = convert_##T##m(vload##m(1, in + id) * 100);          \
    const Mask##n mask = convert_##Mask##n(vload##n(2, in + id) * 255); \
    AS_FLOAT(n, shuffle(x, mask)); AS_FLOAT(n, shuffle2(x, y, mask));   \
  }

__kernel void vectors(__global const float* in, __global float* out) {
  const uint id = get_global_id(0);
  __global float* next = out + id * SLOTS;
  __local ulong16 rooms[32][3];
  ulong16 private_room[3];
  __local ulong16* local_room = rooms[id];
  __global float* global_room = next + SLOTS - 40;
  MOVE(char, private, 3) MOVE(uchar, local, 16) MOVE(short, private, 8) MOVE(ushort, local, 2)
  MOVE(int, global, 4) MOVE(uint, private, 16) MOVE(long, local, 3) MOVE(ulong, private, 4)
  MOVE(float, local, 8) MOVE(float, global, 3) MOVE(double, private, 2) MOVE(double, local, 16)
  PUT(3, vload3(id % 4, table + 1)); PUT(16, vload16(id % 2, table + 1));

  float xs[16];
  for (int i = 0; i < 16; ++i) {
    xs[i] = id < 8 ? edges[(id + i) % 8] : ldexp(in[id + i] - 0.5f, (int)id + i - 30);
  }
  __local half* halves = (__local half*)local_room;
  HALVES(, float) HALVES(, double) HALVES(2, float) HALVES(3, float) HALVES(4, double)
  HALF(8, _rtz, float) HALF(16, , float)
  ALIGNED_HALF(2, ) ALIGNED_HALF(3, _rtp) ALIGNED_HALF(4, _rtn) ALIGNED_HALF(8, _rte)
  ALIGNED_HALF(16, _rtz)
  vstore_half4(vload4(0, xs), 0, (half*)private_room);
  PUT(4, vload_half4(0, (half*)private_room));

  SHUFFLES(float, uint, 4, 4) SHUFFLES(float, uint, 16, 2) SHUFFLES(double, ulong, 2, 8)
  SHUFFLES(char, uchar, 8, 16) SHUFFLES(ushort, ushort, 4, 8) SHUFFLES(int, uint, 8, 4)
  SHUFFLES(long, ulong, 4, 2)
  const float8 v = vload8(0, in + id);
  PUT(4, v.even); PUT(4, v.odd); PUT(4, v.hi); PUT(3, v.lo.wzx); PUT(2, v.s71);
}
