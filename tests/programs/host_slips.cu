// Slips that CUDA gives no error code for.
// inspect only
#include <cstdio>
#include <cstdlib>
#include <cstring>

struct Reading {
  char sensor;
  double value;
};

__global__ void ramp(float* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = i;
}

__global__ void blend(const float* __restrict__ from, float* __restrict__ to) {
  to[threadIdx.x] = from[threadIdx.x] / 2;  // [in-place] aliasing: are the same memory
}

__global__ void measure(Reading* readings) {
  readings[threadIdx.x].sensor = 'a';
  readings[threadIdx.x].value = 1;
}

__global__ void move_words(const unsigned* from, unsigned* to) { to[threadIdx.x] = from[threadIdx.x]; }

__global__ void stage(float* x) {
  extern __shared__ float staged[];
  staged[threadIdx.x] = x[threadIdx.x];  // [no-shared] out-of-bounds: no bytes at all
}

float sum_of_download(const float* x, int n, size_t bytes) {
  float* host = (float*)malloc(n * sizeof(float));
  cudaMemcpy(host, x, bytes, cudaMemcpyDeviceToHost);
  float sum = host[n / 2];  // [short] uninitialized: a copy never filled
  sum += host[n - 1];       // [few-blocks] uninitialized: round the number of blocks up
  free(host);
  return sum;
}

int main(int, char** argv) {
  const auto is = [&](const char* fault) { return strcmp(argv[1], fault) == 0; };
  const int n = 100;
  float *x, *y;
  cudaMalloc(&x, n * sizeof(float));
  cudaMalloc(&y, n * sizeof(float));
  cudaMemset(y, 0.0f, n * sizeof(float));
  cudaMemset(y, -1, n * sizeof(float));
  if (is("float")) cudaMemset(y, 1.0f, sizeof(float));  // [float] bad-conversion: 1 becomes 0x01
  if (is("int")) cudaMemset(y, 1000, sizeof(float));    // [int] bad-conversion: 1000 becomes 0xe8

  ramp<<<is("few-blocks") ? 3 : 4, 32>>>(x, n);
  blend<<<1, 32>>>(x, is("in-place") ? x : y);
  blend<<<1, 32>>>(x, x + 32);
  printf("%g\n", sum_of_download(x, n, is("short") ? n : n * sizeof(float)));

  for (int round = 0; round < 5; ++round) {
    Reading* readings;
    cudaMalloc(&readings, 8 * sizeof(Reading));  // [leak] leak: 5 allocations
    measure<<<1, 4>>>(readings);
    move_words<<<1, 16>>>((unsigned*)readings, (unsigned*)(readings + 4));
    cudaDeviceSynchronize();
    if (!is("leak")) cudaFree(readings);
  }
  stage<<<1, 32, is("no-shared") ? 0 : 32 * sizeof(float)>>>(x);
  cudaDeviceSynchronize();
}
