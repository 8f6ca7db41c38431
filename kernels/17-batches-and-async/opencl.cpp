// Smooths the floats in x.bin ROUNDS times into y.bin, and writes their sum to total.bin.
//
//   c++ -std=c++20 -O2 opencl.cpp -o program -lOpenCL
//   ./program ROUNDS

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <chrono>
#include <fstream>
#include <iostream>
#include <numeric>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

constexpr std::size_t kGroupSize = 64;
constexpr std::chrono::seconds kTimeLimit{60};
constexpr const char* kSource = R"(
__kernel void smooth(__global const float* x, __global float* y, uint n) {
  const uint i = get_global_id(0);
  if (i < n) y[i] = (x[(i + n - 1) % n] + 2.0f * x[i] + x[(i + 1) % n]) * 0.25f;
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

// The host's own job, which needs nothing from the device.
void write_total(const std::vector<float>& x) {
  const float total = std::accumulate(x.begin(), x.end(), 0.0F);
  write_file("total.bin", &total, 1);
}

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: program ROUNDS");
  const int rounds = std::stoi(argv[1]);
  const std::vector<float> x = read_file<float>("x.bin");
  const std::size_t n = x.size();
  const std::size_t bytes = n * sizeof(float);
  const std::size_t work_items = (n + kGroupSize - 1) / kGroupSize * kGroupSize;
  std::vector<float> y(n);

  const cl::Device device = choose_device();
  const cl::Context context(device);
  const cl::CommandQueue uploads(context, device);
  const cl::CommandQueue work(context, device);
  const cl::Program program(context, kSource);
  program.build();
  cl::Kernel kernel(program, "smooth");
  cl::Buffer from(context, CL_MEM_READ_WRITE, bytes);
  cl::Buffer to(context, CL_MEM_READ_WRITE, bytes);

  // TODO 1: Do not block here. Have `work` wait for the upload's event in place of the host.
  uploads.enqueueWriteBuffer(from, CL_TRUE, 0, bytes, x.data());

  for (int round = 0; round < rounds; ++round) {
    kernel.setArg(0, from);
    kernel.setArg(1, to);
    kernel.setArg(2, static_cast<cl_uint>(n));
    work.enqueueNDRangeKernel(kernel, cl::NullRange, work_items, kGroupSize);
    work.finish();  // TODO 2: Is this needed?
    std::swap(from, to);
  }

  // TODO 3: Do not block here either. Flush, write the total while the device works, and then wait
  // for the download's event, for kTimeLimit at most.
  work.enqueueReadBuffer(from, CL_TRUE, 0, bytes, y.data());
  write_total(x);

  write_file("y.bin", y.data(), n);
} catch (const cl::Error& error) {
  std::cerr << error.what() << " failed with code " << error.err() << '\n';
  return 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
