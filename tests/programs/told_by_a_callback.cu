// The host waits for a stream's function with a semaphore, and makes no call of CUDA meanwhile.
// expect: clean
// prints: 42
#include <semaphore.h>

#include <cstdio>

__global__ void answer(int* x) { *x = 42; }

int main() {
  int* x;
  cudaMallocManaged(&x, sizeof(int));
  sem_t done;
  sem_init(&done, 0, 0);
  answer<<<1, 1>>>(x);
  cudaLaunchHostFunc(nullptr, [](void* signal) { sem_post((sem_t*)signal); }, &done);
  sem_wait(&done);
  printf("%d\n", *x);
}
