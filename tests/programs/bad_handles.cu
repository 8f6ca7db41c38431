// Launches and handles that the runtime refuses.
// prints: invalid configuration argument
#include <stdio.h>

__global__ void nothing() {}  // bad-launch: called like a plain function

int main() {
  void (*pointer)() = nothing;
  pointer();
  nothing<<<4, 2048>>>();  // bad-launch: 1 to 1,024
  puts(cudaGetErrorString(cudaGetLastError()));
  nothing<<<100 / 256, 256>>>();  // bad-launch: Round the number of blocks up
  nothing<<<1, 1, 1 << 20>>>();   // bad-launch: shared memory
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaStreamDestroy(stream);
  cudaStreamSynchronize(stream);  // bad-launch: does not exist
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  cudaEventRecord(stop);
  float milliseconds;
  cudaEventElapsedTime(&milliseconds, start, stop);  // race: cudaEventSynchronize
  float* pinned;
  cudaMallocHost(&pinned, 64);
  cudaFree(pinned);  // bad-launch: cudaFreeHost
}
