// Right ways to overlap work: chunks of one buffer in several streams, an event between two
// non-blocking streams, the legacy stream as a barrier, polling, and a host function.
// expect: clean
// prints: chunks 2000, handed over 4000, total 8000, polled, seen 2, beside 5
#include <stdio.h>

__global__ void twice(float* x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] *= 2;
}

__global__ void accumulate(const float* x, int n, float* total) {
  if (threadIdx.x < n) atomicAdd(total, x[threadIdx.x]);
}

float sum(const float* x, int n) {
  float total = 0;
  for (int i = 0; i < n; ++i) total += x[i];
  return total;
}

float seen;
void CUDART_CB look(void* data) { seen = *(float*)data / 2; }

int main() {
  const int n = 1000, chunk = 250;
  float *host, *device, *total;
  cudaMallocHost(&host, n * sizeof(float));
  cudaMalloc(&device, n * sizeof(float));
  cudaMalloc(&total, sizeof(float));
  cudaStream_t streams[4], first, second;
  for (int s = 0; s < 4; ++s) {
    const int at = s * chunk;
    cudaStreamCreate(&streams[s]);
    for (int i = 0; i < chunk; ++i) host[at + i] = 1;
    cudaMemcpyAsync(device + at, host + at, chunk * sizeof(float), cudaMemcpyHostToDevice, streams[s]);
    twice<<<1, 256, 0, streams[s]>>>(device + at, chunk);
    cudaMemcpyAsync(host + at, device + at, chunk * sizeof(float), cudaMemcpyDeviceToHost, streams[s]);
  }
  cudaEvent_t done;
  cudaEventCreate(&done);
  cudaEventRecord(done);
  cudaEventSynchronize(done);
  printf("chunks %g, ", sum(host, n));

  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  twice<<<4, 256, 0, first>>>(device, n);
  cudaEventRecord(done, first);
  cudaStreamWaitEvent(second, done, 0);
  cudaMemcpyAsync(host, device, n * sizeof(float), cudaMemcpyDeviceToHost, second);
  cudaLaunchHostFunc(second, look, host);
  cudaStreamDestroy(first);
  cudaStreamSynchronize(second);
  printf("handed over %g, ", sum(host, n));

  cudaMemset(total, 0, sizeof(float));
  for (int s = 0; s < 8; ++s) accumulate<<<1, 256, 0, streams[s % 4]>>>(device, chunk, total);
  cudaMemcpyAsync(host, total, sizeof(float), cudaMemcpyDeviceToHost);
  int polls = 0;
  while (cudaStreamQuery(0) == cudaErrorNotReady) ++polls;
  printf("total %g, %s, seen %g, ", host[0], polls > 0 ? "polled" : "ready", seen);

  // The host may use the part of a managed array that a running kernel leaves alone.
  float* managed;
  cudaMallocManaged(&managed, 2 * sizeof(float));
  managed[0] = 1;
  twice<<<1, 1>>>(managed, 1);
  managed[1] = 3;
  cudaDeviceSynchronize();
  printf("beside %g\n", managed[0] + managed[1]);
  return cudaGetLastError();
}
