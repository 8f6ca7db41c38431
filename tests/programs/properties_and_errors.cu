// A device query, timing by events, a kernel that prints, and errors that a program may expect.
// expect: clean
// prints: hello from 1
#include <assert.h>
#include <stdio.h>
#include <string.h>

__global__ void hello() { printf("hello from %d\n", threadIdx.x); }

int main() {
  int count, warp, blocks, threads;
  cudaDeviceProp properties;
  assert(cudaGetDeviceCount(&count) == cudaSuccess && count >= 1);
  assert(cudaGetDeviceProperties(&properties, 0) == cudaSuccess);
  assert(cudaDeviceGetAttribute(&warp, cudaDevAttrWarpSize, 0) == cudaSuccess);
  assert(warp == 32 && properties.maxThreadsPerBlock == 1024);
  assert(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, hello) == cudaSuccess);
  assert(blocks >= properties.multiProcessorCount && threads % warp == 0);

  // An error that is not sticky stays through later calls, until it is fetched.
  void* huge;
  assert(cudaMalloc(&huge, size_t(1) << 50) == cudaErrorMemoryAllocation);
  assert(cudaDeviceSynchronize() == cudaSuccess);
  assert(cudaPeekAtLastError() == cudaErrorMemoryAllocation);
  assert(strcmp(cudaGetErrorString(cudaGetLastError()), "out of memory") == 0);
  assert(cudaGetLastError() == cudaSuccess);
  assert(strcmp(cudaGetErrorName(cudaSetDevice(count)), "cudaErrorInvalidDevice") == 0);
  assert(cudaFree(nullptr) == cudaSuccess);

  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  hello<<<1, 2>>>();
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float milliseconds;
  assert(cudaEventElapsedTime(&milliseconds, start, stop) == cudaSuccess && milliseconds > 0);
}
