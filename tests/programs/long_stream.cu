// Streams 64 MiB, or as many chunks as its argument says, through two small buffers, and queues
// many launches without waiting. It fails if the process grows meanwhile.
// expect: clean
// prints: all right
// run only
#include <stdio.h>
#include <sys/resource.h>

__global__ void next(unsigned* x) { ++x[blockIdx.x * blockDim.x + threadIdx.x]; }

long peak_kibibytes() {
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

int main(int argc, char** argv) {
  const unsigned chunks = argc > 1 ? atoi(argv[1]) : 64, n = 1 << 18;
  unsigned *host[2], *device[2];
  cudaStream_t streams[2];
  cudaEvent_t done[2];
  for (int s = 0; s < 2; ++s) {
    cudaMallocHost(&host[s], n * sizeof(unsigned));
    cudaMalloc(&device[s], n * sizeof(unsigned));
    cudaStreamCreate(&streams[s]);
    cudaEventCreateWithFlags(&done[s], cudaEventDisableTiming);
  }
  long early = 0;
  for (unsigned chunk = 0; chunk < chunks + 2; ++chunk) {
    const int s = chunk % 2;
    if (chunk == 8) early = peak_kibibytes();
    cudaEventSynchronize(done[s]);
    for (unsigned i = 0; i < n && chunk >= 2; ++i) {
      if (host[s][i] != chunk - 2 + i + 1) return 1;
    }
    if (chunk >= chunks) continue;
    for (unsigned i = 0; i < n; ++i) host[s][i] = chunk + i;
    cudaMemcpyAsync(device[s], host[s], n * sizeof(unsigned), cudaMemcpyHostToDevice, streams[s]);
    next<<<n / 256, 256, 0, streams[s]>>>(device[s]);
    cudaMemcpyAsync(host[s], device[s], n * sizeof(unsigned), cudaMemcpyDeviceToHost, streams[s]);
    cudaEventRecord(done[s], streams[s]);
  }

  const unsigned launches = 20000;
  cudaMemset(device[0], 0, sizeof(unsigned));
  for (unsigned i = 0; i < launches; ++i) next<<<1, 1>>>(device[0]);
  cudaMemcpy(host[0], device[0], sizeof(unsigned), cudaMemcpyDeviceToHost);
  if (host[0][0] != launches || peak_kibibytes() - early > 4096) return 2;
  puts("all right");
}
