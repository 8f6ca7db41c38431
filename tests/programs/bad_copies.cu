// Each of these calls is refused, and the program goes on.
// prints: cudaErrorInvalidValue
#include <stdio.h>

__constant__ float table[4];

int main() {
  const int n = 100;
  float on_stack[10] = {};
  float* too_small = (float*)malloc(n);
  float *device, *short_device;
  cudaMalloc(&device, n * sizeof(float));
  cudaMalloc(&short_device, n);
  cudaMemcpy(short_device, device, n * sizeof(float), cudaMemcpyDeviceToDevice);  // out-of-bounds: 400 bytes, and there are only 100
  cudaMemcpy(too_small, device, n * sizeof(float), cudaMemcpyDeviceToHost);  // out-of-bounds: end of host memory
  cudaMemcpy(device, on_stack, n * sizeof(float), cudaMemcpyHostToDevice);  // out-of-bounds: there are only 40
  cudaMemcpy(on_stack, device, sizeof on_stack, cudaMemcpyHostToDevice);  // bad-launch: the direction is cudaMemcpyDeviceToHost
  cudaMemcpyToSymbol(table, on_stack, sizeof on_stack);  // out-of-bounds: `table`
  cudaFree(device);
  cudaMemset(device, 0, n);  // out-of-bounds: after it is freed
  cudaFree(device);          // bad-launch: freed twice
  puts(cudaGetErrorName(cudaGetLastError()));
}
