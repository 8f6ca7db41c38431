// Faults that only the inspector sees. The argument chooses the mistake.
// inspect only
#include <assert.h>
#include <string.h>

struct Vector {
  int count;
  float* values;
};

__global__ void fill(Vector v) {
  if (threadIdx.x <= v.count) v.values[threadIdx.x] = 1;  // [guard] out-of-bounds: v.values[20]
}

__global__ void add_up(const float* x, float* total) {
  *total += x[threadIdx.x];  // [sum] race: atomicAdd
}

__global__ void twice(float* x) {
  x[threadIdx.x] *= 2;  // [elements] uninitialized: x[5]
}

__global__ void check(int count) {
  assert(threadIdx.x < count);  // [assert] crash: threadIdx.x < count
}

__global__ void ones(float* x) { x[threadIdx.x] = 1; }

int main(int, char** argv) {
  const auto is = [&](const char* mistake) { return strcmp(argv[1], mistake) == 0; };
  const int n = 20;
  float host[n] = {}, *x, *total;
  cudaMalloc(&x, sizeof host);
  cudaMalloc(&total, sizeof(float));
  cudaMemset(total, 0, sizeof(float));
  if (is("guard")) fill<<<1, 32>>>({n, x});
  if (is("assert")) check<<<1, 32>>>(n);
  if (is("sum")) {
    ones<<<1, n>>>(x);
    add_up<<<1, n>>>(x, total);
  }
  if (is("elements")) {
    cudaMemcpy(x, host, n, cudaMemcpyHostToDevice);
    twice<<<1, n>>>(x);
  }
  if (is("no-event")) {
    cudaStream_t a, b;
    cudaStreamCreate(&a);
    cudaStreamCreate(&b);
    ones<<<1, n, 0, a>>>(x);
    twice<<<1, n, 0, b>>>(x);  // [no-event] race: cudaStreamWaitEvent
    cudaStreamSynchronize(b);
  }
  cudaDeviceSynchronize();
}
