// Each device has its own memory, variables and default stream.
// expect: clean
// prints: all right
#include <cassert>
#include <cstdio>
#include <cstring>

__constant__ int factor;

__global__ void scale(const int* x, int* y) {
  y[threadIdx.x] = factor * x[threadIdx.x];  // [no-peer] out-of-bounds: uses the memory of device 0
}

int main(int argc, char** argv) {
  const auto is = [&](const char* fault) { return argc > 1 && strcmp(argv[1], fault) == 0; };
  int *x[2], *y[2], host[4] = {1, 2, 3, 4};
  cudaStream_t streams[2];
  for (int device = 0; device < 2; ++device) {
    const int own = 10 + device;
    cudaSetDevice(device);
    cudaMalloc(&x[device], sizeof host);
    cudaMalloc(&y[device], sizeof host);
    cudaStreamCreate(&streams[device]);
    cudaMemcpyToSymbol(factor, &own, sizeof own);
  }
  cudaSetDevice(0);
  cudaMemcpy(x[0], host, sizeof host, cudaMemcpyHostToDevice);
  scale<<<1, 4>>>(x[0], y[0]);
  cudaMemcpyPeer(x[1], 1, y[0], 0, sizeof host);
  cudaSetDevice(1);
  if (is("stream")) scale<<<1, 4, 0, streams[0]>>>(x[1], y[1]);  // [stream] bad-launch: another device's stream
  scale<<<1, 4, 0, streams[1]>>>(x[1], y[1]);
  cudaMemcpy(host, y[1], sizeof host, cudaMemcpyDeviceToHost);
  assert(host[3] == 440);
  if (!is("no-peer")) cudaDeviceEnablePeerAccess(0, 0);
  scale<<<1, 4>>>(x[0], y[1]);
  if (cudaMemcpy(host, y[1], sizeof host, cudaMemcpyDeviceToHost) == cudaSuccess) assert(host[3] == 44);
  puts("all right");
}
