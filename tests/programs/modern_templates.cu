// The standard library, templates, a lambda, cooperative groups and dynamic shared memory.
// expect: clean
// prints: 5050 and 4950
#include <cooperative_groups.h>
#include <cuda_runtime.h>

#include <cmath>
#include <iostream>
#include <memory>
#include <vector>

using namespace std;
namespace cg = cooperative_groups;

template <class T>
auto on_device(const vector<T>& values) {
  T* raw;
  cudaMalloc(&raw, values.size() * sizeof(T));
  cudaMemcpy(raw, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return unique_ptr<T, decltype(&cudaFree)>(raw, cudaFree);
}

template <class Function>
__global__ void for_each_index(int n, Function function) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) function(i);
}

template <class T, int kBlock>
__global__ void __launch_bounds__(kBlock) sum(const T* values, int n, T* total) {
  extern __shared__ double storage[];
  T* partial = reinterpret_cast<T*>(storage);
  cg::thread_block block = cg::this_thread_block();
  const int t = block.thread_rank(), i = blockIdx.x * kBlock + t;
  partial[t] = i < n ? values[i] : 0;
  for (int stride = kBlock / 2; stride > 0; stride /= 2) {
    block.sync();
    if (t < stride) partial[t] += partial[t + stride];
  }
  if (t == 0) atomicAdd(total, partial[0]);
}

template <class T>
T sum_from(T first) {
  const int n = 100;
  auto values = on_device(vector<T>(n)), total = on_device(vector<T>(1));
  T* data = values.get();
  for_each_index<<<1, 32>>>(n, [=] __device__(int i) { data[i] = std::round(std::sqrt(pow(first + i, 2.0))); });
  sum<T, 64><<<2, 64, 64 * sizeof(T)>>>(data, n, total.get());
  T result;
  cudaMemcpy(&result, total.get(), sizeof(T), cudaMemcpyDeviceToHost);
  return result;
}

int main() { cout << sum_from(1) << " and " << sum_from(0.0) << endl; }
