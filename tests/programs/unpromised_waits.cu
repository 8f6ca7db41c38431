// Drivers often wait in these three calls, and CUDA does not promise that they do.
// inspect only
#include <cstdio>
#include <string>
#include <vector>

__global__ void twice(int* x) { x[threadIdx.x] *= 2; }

int main(int, char** argv) {
  const std::string fault = argv[1];
  std::vector<int> host(32, 1);
  const size_t bytes = 32 * sizeof(int);
  int *device, *managed;
  cudaStream_t apart;
  cudaMalloc(&device, bytes);
  cudaMallocManaged(&managed, bytes);
  cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);

  cudaMemcpy(device, host.data(), bytes, cudaMemcpyHostToDevice);
  if (fault != "upload") cudaDeviceSynchronize();
  twice<<<1, 32, 0, apart>>>(device);  // [upload] race: not ordered with the default stream

  cudaMemcpyAsync(host.data(), device, bytes, cudaMemcpyDeviceToHost, apart);
  if (fault != "download") cudaStreamSynchronize(apart);
  printf("%d\n", host[3]);  // [download] race: CUDA does not promise it

  cudaMemset(managed, 0, bytes);
  if (fault != "memset") cudaDeviceSynchronize();
  printf("%d\n", managed[3]);  // [memset] race: cudaMemset only puts work in a stream
}
