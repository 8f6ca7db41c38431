// CUDA's atomic functions, cache hints and counting barriers.

// report[0] counts the checks that failed, and report[1] is the line of the first.
#define CHECK(...) \
  if (!(__VA_ARGS__) && atomicAdd(report, 1) == 0) report[1] = __LINE__
#define INTEGER_ATOMICS(T, scope)                                                   \
  {                                                                                 \
    T* cell = (T*)room;                                                             \
    *cell = 12;                                                                     \
    CHECK(atomicAdd##scope(cell, 5) == 12 && atomicAnd##scope(cell, 0x15) == 17);   \
    CHECK(atomicOr##scope(cell, 6) == 17 && atomicXor##scope(cell, 5) == 23);       \
    CHECK(atomicExch##scope(cell, 7) == 18 && atomicCAS##scope(cell, 8, 1) == 7);   \
    CHECK(atomicCAS##scope(cell, 7, 9) == 7 && atomicMin##scope(cell, (T)-1) == 9); \
    CHECK(atomicMax##scope(cell, (T)-2) == ((T)-1 < (T)1 ? (T)-1 : 9));             \
    CHECK(*cell == ((T)-1 < (T)1 ? (T)-1 : (T)-2));                                 \
  }

// Each thread has a room of its own, so the old values do not depend on any order.
__device__ void try_all(int* report, unsigned long long* room) {
  INTEGER_ATOMICS(int, )
  INTEGER_ATOMICS(unsigned, )
  INTEGER_ATOMICS(unsigned long long, )
  INTEGER_ATOMICS(int, _block)
  INTEGER_ATOMICS(unsigned, _system)
  unsigned* u = (unsigned*)(room + 1);
  *u = 1;
  CHECK(atomicInc(u, 2) == 1 && atomicInc(u, 2) == 2 && atomicDec(u, 5) == 0);
  CHECK(atomicDec(u, 9) == 5 && atomicDec(u, 3) == 4 && atomicInc(u, 1) == 3);
  CHECK(atomicSub(u, 2) == 0 && atomicSub((int*)u, -7) == -2 && *u == 5);
  long long* wide = (long long*)(room + 2);
  *wide = 3;
  CHECK(atomicMin(wide, -(1LL << 40)) == 3 && atomicMax(wide, 2LL) == -(1LL << 40) && *wide == 2);
  float* f = (float*)(room + 3);
  *f = 1.5f;
  CHECK(atomicAdd(f, 0.25f) == 1.5f && atomicExch(f, -2.0f) == 1.75f && *f == -2);
  double* d = (double*)(room + 4);
  *d = 1;
  CHECK(atomicAdd(d, 0x1p-40) == 1 && *d == 1 + 0x1p-40);
  unsigned short* pair = (unsigned short*)(room + 5);
  pair[0] = 1, pair[1] = 2;
  CHECK(atomicCAS(pair + 1, (unsigned short)2, (unsigned short)9) == 2);
  CHECK(pair[0] == 1 && pair[1] == 9);
}

__global__ void atomics(int* report, unsigned long long* rooms, const float4* ramp, int* spare) {
  __shared__ unsigned long long shared_rooms[70][6];
  const int t = threadIdx.x;
  try_all(report, rooms + 6 * t);
  try_all(report, shared_rooms[t]);

  CHECK(__syncthreads_count(t % 3) == 46);
  CHECK(__syncthreads_or(t == 69));
  CHECK(!__syncthreads_or(t == 70));
  CHECK(__syncthreads_and(t + 1));
  CHECK(!__syncthreads_and(t != 40));
  __threadfence_block(), __threadfence(), __threadfence_system(), __nanosleep(1);

  CHECK(__ldg(ramp + t).w == 4 * t + 3 && __ldg(&ramp[t].y) == 4 * t + 1);
  int* own = spare + 4 * t;
  __stwb(own, 1), __stcg(own + 1, 2), __stcs(own + 2, 3), __stwt(own + 3, 4);
  __syncthreads();
  CHECK(__ldca(own) == 1 && __ldcg(own + 1) == 2 && __ldcs(own + 2) == 3 && __ldcv(own + 3) == 4);
  CHECK(__ldlu(own) == 1);
  int copy[4];
  memcpy(copy, own, sizeof copy);
  memset(copy, 0xFF, 2 * sizeof(int));
  CHECK(copy[1] == -1 && copy[2] == 3);
}
// launch: --groups 1 --group-size 70 --arg i32[2]:zeros --arg u64[420] --arg f32[280]:iota --arg i32[280]
// expect: clean
// result: 0 0 0
