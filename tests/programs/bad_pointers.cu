// Pointers on the wrong side. The argument chooses the mistake, since each ends the program.
#include <assert.h>
#include <stdio.h>
#include <string.h>

struct Span {
  float* data;
  int count;
};

__device__ int counter;

__global__ void clear(float* x) {
  x[threadIdx.x] = 0;  // [host] out-of-bounds: a host pointer
}

__global__ void clear_again(float* x) {
  x[threadIdx.x] = 0;  // [freed] out-of-bounds: after it is freed
}

__global__ void clear_span(Span span) {
  span.data[threadIdx.x] = 0;  // [shallow] out-of-bounds: a host pointer
}

int main(int argc, char** argv) {
  const auto is = [&](const char* mistake) { return strcmp(argv[1], mistake) == 0; };
  float host[32], *device;
  cudaMalloc(&device, sizeof host);
  if (is("host")) clear<<<1, 32>>>(host);
  if (is("shallow")) clear_span<<<1, 32>>>({host, 32});
  if (is("read")) printf("%g\n", device[3]);           // [read] out-of-bounds: a device pointer
  if (is("memcpy")) memcpy(host, device, argc * 8);    // [memcpy] out-of-bounds: a device pointer
  if (is("variable")) counter = argc;                  // [variable] out-of-bounds: `counter`
  if (is("free")) free(device);                        // [free] crash: cudaFree
  if (is("null")) *(volatile int*)argv[argc] = 1;      // [null] crash: a null pointer
  if (is("freed")) {
    cudaFree(device);
    clear_again<<<1, 32>>>(device);
  }
  // A kernel's fault is sticky.
  assert(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
  assert(cudaGetLastError() == cudaErrorIllegalAddress);
  assert(cudaMalloc(&device, 4) == cudaErrorIllegalAddress);
  puts("sticky");
  return host[0];
}
