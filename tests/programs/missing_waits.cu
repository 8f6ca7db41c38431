// Work that is not waited for. The argument chooses the mistake.
#include <stdio.h>
#include <string.h>

__global__ void twice(float* x) { x[threadIdx.x] *= 2; }

__global__ void hello() { printf("hello\n"); }

int main(int, char** argv) {
  const auto is = [&](const char* mistake) { return strcmp(argv[1], mistake) == 0; };
  const size_t bytes = 32 * sizeof(float);
  float *managed, *pinned, *device;
  cudaMallocManaged(&managed, bytes);
  cudaMallocHost(&pinned, bytes);
  cudaMalloc(&device, bytes);
  // Zeros, so that the result is the same whether or not the work has run.
  for (int i = 0; i < 32; ++i) managed[i] = pinned[i] = 0;
  cudaMemcpy(device, pinned, bytes, cudaMemcpyHostToDevice);
  cudaStream_t a, b, apart;
  cudaStreamCreate(&a);
  cudaStreamCreate(&b);
  cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);

  if (is("managed")) {
    twice<<<1, 32>>>(managed);
    printf("%g\n", managed[5]);  // [managed] race: before the wait
  } else if (is("other-stream")) {
    cudaMemcpyAsync(pinned, device, bytes, cudaMemcpyDeviceToHost, a);
    cudaStreamSynchronize(b);
    printf("%g\n", pinned[0]);  // [other-stream] race: before the wait
  } else if (is("in-flight")) {
    cudaMemcpyAsync(device, pinned, bytes, cudaMemcpyHostToDevice, a);
    pinned[31] = 1;  // [in-flight] race: still in use
  } else if (is("non-blocking")) {
    cudaMemset(device, 0, bytes);
    cudaMemcpyAsync(pinned, device, bytes, cudaMemcpyDeviceToHost, apart);  // [non-blocking] race: not ordered with the default stream
  } else if (is("print")) {
    hello<<<1, 1>>>();  // [print] race: is lost
    return 0;
  }
  cudaDeviceSynchronize();
}
