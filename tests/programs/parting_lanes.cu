// Warps that stay in step, part and join again, in blocks of awkward shapes.
// expect: clean
// prints: all right
#include <cassert>
#include <cstdio>
#include <initializer_list>

__device__ int place() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }

__global__ void mix(int* results, int live) {
  __shared__ int count;
  const int t = place(), lane = t % 32;
  if (t == 0) count = 0;
  __syncthreads();
  const unsigned alive = __ballot_sync(~0u, t < live);
  int* out = results + 6 * t;

  int sum = t;
  for (int gap = 16; gap > 0; gap /= 2) sum += __shfl_xor_sync(~0u, sum, gap);
  out[0] = sum;

  // The two halves of a shuffle are in different places.
  if (lane < 16) {
    out[1] = __shfl_xor_sync(~0u, 3 * t, 16) + 1;
  } else {
    out[1] = 2 * __shfl_xor_sync(~0u, t, 16);
  }

  // Each eight lanes go round a different number of times, with an array of their own.
  int seen[4] = {0, 0, 0, 0};
  for (int round = 0; round <= lane / 8; ++round)
    seen[round] = __shfl_sync(0xFFu << (lane & 24), t + round, 7, 8);
  out[2] = seen[lane / 8];

  out[3] = __syncthreads_count(t % 3 == 0);
  atomicAdd(&count, 2);
  __syncthreads();
  out[4] = count;
  if (t >= live) return;
  out[5] = __reduce_add_sync(alive, 1);
}

int main() {
  int* out;
  cudaMallocManaged(&out, 6 * 1024 * sizeof(int));
  for (const dim3 block : {dim3(32), dim3(160), dim3(16, 6), dim3(3, 8, 4), dim3(48, 2)}) {
    const int threads = block.x * block.y * block.z, live = threads - 5;
    mix<<<1, block>>>(out, live);
    cudaDeviceSynchronize();
    for (int t = 0; t < threads; ++t) {
      const int* got = out + 6 * t;
      assert(got[0] == t / 32 * 1024 + 496);
      assert(got[1] == (t % 32 < 16 ? t + 17 : 6 * (t - 16)));
      assert(got[2] == (t | 7) + t % 32 / 8);
      assert(got[3] == (threads + 2) / 3 && got[4] == 2 * threads);
      assert(t >= live || got[5] == (t < threads - 32 ? 32 : 27));
    }
  }
  puts("all right");
}
