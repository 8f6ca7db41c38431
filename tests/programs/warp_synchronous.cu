// A plain run gives the books' reductions the answer that a GPU does, and leaves a lock working.
// run only
// expect: clean
// prints: 2080 2080 2080 64
#include <cstdio>

__global__ void written_out(int* sum) {
  __shared__ int part[64];
  const int t = threadIdx.x;
  part[t] = t + 1;
  __syncthreads();
  if (t >= 32) return;
  volatile int* v = part;
  v[t] += v[t + 32], v[t] += v[t + 16], v[t] += v[t + 8];
  v[t] += v[t + 4], v[t] += v[t + 2], v[t] += v[t + 1];
  if (t == 0) *sum = v[0];
}

__global__ void looped(volatile int* v) {
  const int t = threadIdx.x;
  v[t] = t + 1;
  __syncthreads();
  for (int gap = 32; gap > 0 && t < 32; gap /= 2) v[t] += v[t + gap];
}

__global__ void locked(volatile int* count, int* lock) {
  for (bool done = false; !done;) {
    if (atomicCAS(lock, 0, 1) != 0) continue;
    *count = *count + 1;
    done = true;
    atomicExch(lock, 0);
  }
}

int main() {
  int *plain, *managed, got[3];
  cudaMalloc(&plain, 67 * sizeof(int));
  cudaMemset(plain, 0, 67 * sizeof(int));
  written_out<<<1, 64>>>(plain);
  locked<<<1, 64>>>(plain + 1, plain + 66);
  looped<<<1, 64>>>(plain + 2);
  cudaMemcpy(got, plain, sizeof got, cudaMemcpyDeviceToHost);
  // The host's use of this memory meanwhile makes the emulator follow the kernel's accesses.
  cudaMallocManaged(&managed, 65 * sizeof(int));
  looped<<<1, 64>>>(managed);
  managed[64] = 0;
  cudaDeviceSynchronize();
  printf("%d %d %d %d\n", got[0], got[2], managed[0], got[1]);
}
