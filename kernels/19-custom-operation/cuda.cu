// Slides the filter in weights.bin along each of the signals in x.bin, into y.bin.
//
//   nvcc -std=c++20 -O2 cuda.cu -o program
//   ./program SIGNALS TAPS OUTPUTS

#include <cuda_runtime.h>

#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

constexpr unsigned kBlockSize = 64;

// TODO: Make the number of taps a template argument, and drop the parameter.
__global__ void slide(const float* x, const float* weights, float* y, unsigned outputs,
                      unsigned taps) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= outputs) return;
  float sum = 0.0f;
  for (unsigned k = 0; k < taps; ++k) sum += weights[k] * x[i + k];
  y[i] = sum;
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

// A buffer that knows how many floats it holds.
struct DeviceArray {
  std::size_t size;
  float* data = nullptr;

  explicit DeviceArray(std::size_t count) : size(count) { check(cudaMalloc(&data, bytes())); }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(data); }

  std::size_t bytes() const { return size * sizeof(float); }
};

// y[i] = weights[0] * x[i] + ... + weights[taps - 1] * x[i + taps - 1]
class Filter {
 public:
  // TODO: Choose the kernel for 3, 5 or 7 taps, keep it in a member, and refuse other numbers.
  explicit Filter(std::size_t taps) : taps_(taps) {}

  // Launches the work, and returns without waiting.
  void operator()(const DeviceArray& x, const DeviceArray& weights, DeviceArray& y) const {
    // TODO: Throw std::invalid_argument, with the sizes in its message, unless they agree.

    const unsigned blocks = (y.size + kBlockSize - 1) / kBlockSize;
    slide<<<blocks, kBlockSize>>>(x.data, weights.data, y.data, y.size, taps_);
    check(cudaGetLastError());
  }

 private:
  std::size_t taps_;
};

// A caller, which passes on whatever sizes it is given. Leave it as it is.
int main(int argc, char** argv) try {
  if (argc != 4) throw std::runtime_error("usage: program SIGNALS TAPS OUTPUTS");
  const std::size_t signals = std::stoul(argv[1]);
  const std::size_t taps = std::stoul(argv[2]);
  const std::size_t outputs = std::stoul(argv[3]);
  if (signals == 0 || outputs == 0) throw std::runtime_error("there is nothing to do");
  const std::vector<float> all_x = read_file<float>("x.bin");
  const std::vector<float> all_weights = read_file<float>("weights.bin");
  std::vector<float> all_y(signals * outputs);

  const DeviceArray x(all_x.size() / signals);
  const DeviceArray weights(all_weights.size());
  DeviceArray y(outputs);
  check(cudaMemcpy(weights.data, all_weights.data(), weights.bytes(), cudaMemcpyHostToDevice));

  const Filter filter(taps);
  for (std::size_t s = 0; s < signals; ++s) {
    check(cudaMemcpy(x.data, &all_x[s * x.size], x.bytes(), cudaMemcpyHostToDevice));
    filter(x, weights, y);
    check(cudaMemcpy(&all_y[s * y.size], y.data, y.bytes(), cudaMemcpyDeviceToHost));
  }
  write_file("y.bin", all_y.data(), all_y.size());
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
