// Reads floats from x.bin, and writes x * x + 1 for each to y.bin.
//
//   c++ -std=c++20 -O2 opencl.cpp -o program -lOpenCL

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
constexpr const char* kSource = R"(
__kernel void square(__global const float* x, __global float* y, uint n) {
  const uint i = get_global_id(0);
  if (i < n) y[i] = x[i] * x[i] + 1.0f;
}
)";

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

int main() try {
  const std::vector<float> x = read_file<float>("x.bin");
  const std::size_t n = x.size();
  std::vector<float> y(n);

  const cl::Device device = choose_device();
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);

  // TODO 1: Make a cl::Buffer for x and another for y, and upload x.

  // TODO 2: Make a cl::Program from kSource, build it, and take the cl::Kernel "square" from it.

  // TODO 3: Set the kernel's three arguments.

  // TODO 4: Launch enough work-groups of kGroupSize to cover n.

  // TODO 5: Download the result into y.

  write_file("y.bin", y.data(), n);
} catch (const cl::Error& error) {
  std::cerr << error.what() << " failed with code " << error.err() << '\n';
  return 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
