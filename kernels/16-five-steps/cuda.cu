// Reads floats from x.bin, and writes x * x + 1 for each to y.bin.
//
//   nvcc -std=c++20 -O2 cuda.cu -o program

#include <cuda_runtime.h>

#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

constexpr unsigned kBlockSize = 64;

__global__ void square(const float* x, float* y, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = x[i] * x[i] + 1.0f;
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

int main() try {
  const std::vector<float> x = read_file<float>("x.bin");
  const unsigned n = x.size();
  std::vector<float> y(n);

  float* x_buffer = nullptr;
  float* y_buffer = nullptr;

  // TODO 1: Allocate both buffers on the device, and upload x. Put check() round each call.

  // 2. nvcc has compiled the kernel already.

  // TODO 3 and 4: Launch `square` with its arguments, in enough blocks of kBlockSize to cover n.

  // TODO 5: Download the result into y.

  write_file("y.bin", y.data(), n);
  check(cudaFree(x_buffer));
  check(cudaFree(y_buffer));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
