// Smooths the floats in x.bin ROUNDS times into y.bin, and writes their sum to total.bin.
//
//   nvcc -std=c++20 -O2 cuda.cu -o program
//   ./program ROUNDS

#include <cuda_runtime.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>
#include <numeric>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

constexpr unsigned kBlockSize = 64;
constexpr std::chrono::seconds kTimeLimit{60};

__global__ void smooth(const float* x, float* y, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = (x[(i + n - 1) % n] + 2.0f * x[i] + x[(i + 1) % n]) * 0.25f;
}

template <class T>
std::vector<T> read_file(const std::string& name) {
  std::ifstream file(name, std::ios::binary | std::ios::ate);
  if (!file) throw std::runtime_error("cannot open " + name);
  std::vector<T> values(static_cast<std::size_t>(file.tellg()) / sizeof(T));
  file.seekg(0).read(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T));
  if (values.empty()) throw std::runtime_error(name + " is empty");
  return values;
}

template <class T>
void write_file(const std::string& name, const T* values, std::size_t count) {
  std::ofstream file(name, std::ios::binary);
  file.write(reinterpret_cast<const char*>(values), count * sizeof(T));
  if (!file.flush()) throw std::runtime_error("cannot write " + name);
}

// Every CUDA call returns a code, and none of them throws.
void check(cudaError_t code) {
  if (code != cudaSuccess) throw std::runtime_error(cudaGetErrorString(code));
}

// The host's own job, which needs nothing from the device.
void write_total(const std::vector<float>& x) {
  const float total = std::accumulate(x.begin(), x.end(), 0.0f);
  write_file("total.bin", &total, 1);
}

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: program ROUNDS");
  const int rounds = std::stoi(argv[1]);
  const std::vector<float> x = read_file<float>("x.bin");
  const unsigned n = x.size();
  const std::size_t bytes = n * sizeof(float);
  const unsigned blocks = (n + kBlockSize - 1) / kBlockSize;

  // A copy can run behind the host's back only if the host's memory is pinned.
  float *pinned_x, *y, *from, *to;
  check(cudaMallocHost(&pinned_x, bytes));
  check(cudaMallocHost(&y, bytes));
  check(cudaMalloc(&from, bytes));
  check(cudaMalloc(&to, bytes));
  std::copy(x.begin(), x.end(), pinned_x);

  cudaStream_t uploads, work;
  check(cudaStreamCreate(&uploads));
  check(cudaStreamCreate(&work));
  cudaEvent_t uploaded, done;
  check(cudaEventCreate(&uploaded));
  check(cudaEventCreate(&done));

  check(cudaMemcpyAsync(from, pinned_x, bytes, cudaMemcpyHostToDevice, uploads));
  // TODO 1: Do not wait here. Have `work` wait for the event `uploaded` in place of the host.
  check(cudaStreamSynchronize(uploads));

  for (int round = 0; round < rounds; ++round) {
    smooth<<<blocks, kBlockSize, 0, work>>>(from, to, n);
    check(cudaGetLastError());
    check(cudaStreamSynchronize(work));  // TODO 2: Is this needed?
    std::swap(from, to);
  }
  check(cudaMemcpyAsync(y, from, bytes, cudaMemcpyDeviceToHost, work));

  // TODO 3: Record `done`, write the total while the device works, and then wait for the event,
  // for kTimeLimit at most.
  check(cudaStreamSynchronize(work));
  write_total(x);

  write_file("y.bin", y, n);

  for (cudaEvent_t event : {uploaded, done}) check(cudaEventDestroy(event));
  for (cudaStream_t stream : {uploads, work}) check(cudaStreamDestroy(stream));
  for (float* buffer : {from, to}) check(cudaFree(buffer));
  for (float* pinned : {pinned_x, y}) check(cudaFreeHost(pinned));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
