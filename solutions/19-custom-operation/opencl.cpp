// Slides the filter in weights.bin along each of the signals in x.bin, into y.bin.
//
//   od -An -v -tu1 filter.cl | sed 's/[0-9][0-9]*/&,/g' > filter.cl.inc
//   c++ -std=c++20 -O2 opencl.cpp -o program -lOpenCL
//   ./program SIGNALS TAPS OUTPUTS

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

constexpr std::size_t kGroupSize = 64;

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

// A GPU if there is one, and otherwise any device.
cl::Device choose_device() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (const cl_device_type type : {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_DEFAULT}) {
    for (const cl::Platform& platform : platforms) {
      cl_device_id id = nullptr;
      if (clGetDeviceIDs(platform(), type, 1, &id, nullptr) == CL_SUCCESS) return cl::Device(id);
    }
  }
  throw std::runtime_error("there is no OpenCL device");
}

// A buffer that knows how many floats it holds.
struct DeviceArray {
  std::size_t size;
  cl::Buffer buffer;

  DeviceArray(const cl::Context& context, std::size_t count)
      : size(count), buffer(context, CL_MEM_READ_WRITE, bytes()) {}

  [[nodiscard]] std::size_t bytes() const { return size * sizeof(float); }
};

std::string kernel_source() {
  const std::vector<unsigned char> bytes{
#include "filter.cl.inc"
  };
  return {bytes.begin(), bytes.end()};
}

// y[i] = weights[0] * x[i] + ... + weights[taps - 1] * x[i + taps - 1]
class Filter {
 public:
  Filter(const cl::Context& context, std::size_t taps) : taps_(taps) {
    if (taps == 0) throw std::invalid_argument("a filter needs at least one tap");
    const cl::Program program(context, kernel_source());
    program.build(("-D TAPS=" + std::to_string(taps)).c_str());
    kernel_ = cl::Kernel(program, "filter");
  }

  // Puts the work in `queue`, and returns without waiting.
  void operator()(const cl::CommandQueue& queue, const DeviceArray& x, const DeviceArray& weights,
                  DeviceArray& y) {
    if (weights.size != taps_) {
      throw std::invalid_argument("a filter of " + std::to_string(taps_) + " taps was given " +
                                  std::to_string(weights.size) + " weights");
    }
    if (y.size + taps_ - 1 != x.size) {
      throw std::invalid_argument(std::to_string(y.size) + " outputs need " +
                                  std::to_string(y.size + taps_ - 1) + " inputs, not " +
                                  std::to_string(x.size));
    }
    kernel_.setArg(0, x.buffer);
    kernel_.setArg(1, weights.buffer);
    kernel_.setArg(2, y.buffer);
    kernel_.setArg(3, static_cast<cl_uint>(y.size));
    const std::size_t groups = (y.size + kGroupSize - 1) / kGroupSize;
    queue.enqueueNDRangeKernel(kernel_, cl::NullRange, groups * kGroupSize, kGroupSize);
  }

 private:
  std::size_t taps_;
  cl::Kernel kernel_;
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

  const cl::Device device = choose_device();
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  const DeviceArray x(context, all_x.size() / signals);
  const DeviceArray weights(context, all_weights.size());
  DeviceArray y(context, outputs);
  queue.enqueueWriteBuffer(weights.buffer, CL_TRUE, 0, weights.bytes(), all_weights.data());

  Filter filter(context, taps);
  for (std::size_t s = 0; s < signals; ++s) {
    queue.enqueueWriteBuffer(x.buffer, CL_TRUE, 0, x.bytes(), &all_x[s * x.size]);
    filter(queue, x, weights, y);
    queue.enqueueReadBuffer(y.buffer, CL_TRUE, 0, y.bytes(), &all_y[s * y.size]);
  }
  write_file("y.bin", all_y.data(), all_y.size());
} catch (const cl::Error& error) {
  std::cerr << error.what() << " failed with code " << error.err() << '\n';
  return 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
