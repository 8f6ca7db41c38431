// Loops whose iterations the emulator runs for a whole block at a time, among guards of many kinds.
// expect: clean
// prints: all right
#include <cassert>
#include <cstdio>
#include <initializer_list>

constexpr int kSize = 5000;

__host__ __device__ int work(const int* x, int t, int stride, int n) {
  int sum = 0, last = -1;
  if (t % 5 == 1) return -2;
  if (t % 3 != 0) {
    const int bias = x[t % 7];
    for (int i = t; i < n; i += stride) sum += x[i] + bias, last = i;
    if (sum % 2 == 0) return sum;
  } else if (t % 2 == 0) {
    sum = 9;
  }
  // A second loop, whose length differs between threads, and which depends on the first.
  for (int k = 0; k < t % 9; ++k) sum = (3 * sum + x[k * stride % 1000 + t]) % 1009;
  return sum + last;
}

__global__ void guarded(const int* x, int* out, int n, int rounds) {
  __shared__ int first;
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  int total = 0;
  for (int round = 0; round < rounds; ++round) {
    total += work(x, t, gridDim.x * blockDim.x, n - round);
    if (threadIdx.x == 0) first = total;
    const int odd = __syncthreads_count(total & 1);
    total += odd + first % 10;
    __syncthreads();
  }
  out[t] = total;
}

__global__ void with_shuffles(const int* x, int* out, int n) {
  int sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) sum += x[i];
  for (int gap = 16; gap > 0; gap /= 2) sum += __shfl_down_sync(~0u, sum, gap);
  if (threadIdx.x % 32 == 0) atomicAdd(out, sum);
}

int main() {
  int *x, *out;
  cudaMallocManaged(&x, kSize * sizeof(int));
  cudaMallocManaged(&out, kSize * sizeof(int));
  for (int i = 0; i < kSize; ++i) x[i] = i * i % 101;
  for (const int n : {0, 40, kSize}) {
    for (const int threads : {1, 37, 128}) {
      guarded<<<3, threads>>>(x, out, n, 2);
      cudaDeviceSynchronize();
      for (int start = 0; start < 3 * threads; start += threads) {
        int totals[128] = {};
        for (int round = 0; round < 2; ++round) {
          int odd = 0;
          for (int t = 0; t < threads; ++t) odd += (totals[t] += work(x, start + t, 3 * threads, n - round)) & 1;
          const int first = totals[0];
          for (int t = 0; t < threads; ++t) totals[t] += odd + first % 10;
        }
        for (int t = 0; t < threads; ++t) assert(out[start + t] == totals[t]);
      }
    }
    out[0] = 0;
    with_shuffles<<<3, 96>>>(x, out, n);
    cudaDeviceSynchronize();
    for (int i = 0; i < n; ++i) out[0] -= x[i];
    assert(out[0] == 0);
  }
  puts("all right");
}
