// Scrambles COUNT elements of a sequence, from index FIRST, and writes each chunk's sum to
// sums.bin.
//
//   c++ -std=c++20 -O2 opencl.cpp -o program -lOpenCL
//   ./program FIRST COUNT CHUNK

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <algorithm>
#include <array>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

constexpr std::size_t kGroupSize = 256;
constexpr const char* kSource = R"(
__kernel void scramble(__global const uint* x, __global uint* y, ulong first, uint count) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  // TODO 1: `low` and `high` must be the two halves of the element's index in the whole sequence.
  const uint low = first + i;
  const uint high = 0;
  const uint mixed = (x[i] ^ low) * 0x85EBCA6Bu;
  y[i] = (mixed ^ (mixed >> 15)) + high;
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

// Stands in for a source too large to hold, such as a file or an instrument.
void produce(std::uint32_t* values, std::uint64_t first, std::uint32_t count, std::uint32_t key) {
  for (std::uint32_t i = 0; i < count; ++i) {
    values[i] = static_cast<std::uint32_t>(((first + i) * 0x9E3779B97F4A7C15) >> 32) ^ key;
  }
}

// The part of the sequence that the command line asks for, cut into chunks.
struct Sequence {
  std::uint64_t first;
  std::uint64_t count;
  std::uint32_t chunk;
  std::uint32_t key = read_file<std::uint32_t>("key.bin")[0];

  [[nodiscard]] std::size_t chunks() const { return (count + chunk - 1) / chunk; }
  [[nodiscard]] std::uint64_t first_of(std::size_t c) const { return first + (c * chunk); }
  [[nodiscard]] std::uint32_t count_of(std::size_t c) const {
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(chunk, count - (c * chunk)));
  }
};

// All that one chunk needs on its way through the device.
struct Slot {
  cl::CommandQueue queue;
  std::vector<std::uint32_t> input;
  std::vector<std::uint32_t> output;
  cl::Buffer x;
  cl::Buffer y;
  std::uint32_t count = 0;
  cl::Event done;

  Slot(const cl::Context& context, cl::CommandQueue its_queue, std::uint32_t chunk)
      : queue(std::move(its_queue)),
        input(chunk),
        output(chunk),
        x(context, CL_MEM_READ_ONLY, chunk * sizeof(std::uint32_t)),
        y(context, CL_MEM_WRITE_ONLY, chunk * sizeof(std::uint32_t)) {}

  // Starts chunk `c` on its way, and returns without waiting.
  void send(cl::Kernel& kernel, const Sequence& sequence, std::size_t c) {
    count = sequence.count_of(c);
    const std::size_t bytes = count * sizeof(std::uint32_t);
    produce(input.data(), sequence.first_of(c), count, sequence.key);
    queue.enqueueWriteBuffer(x, CL_FALSE, 0, bytes, input.data());
    kernel.setArg(0, x);
    kernel.setArg(1, y);
    kernel.setArg(2, cl_ulong{sequence.first_of(c)});
    kernel.setArg(3, count);
    const std::size_t groups = (count + kGroupSize - 1) / kGroupSize;
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, groups * kGroupSize, kGroupSize);
    queue.enqueueReadBuffer(y, CL_FALSE, 0, bytes, output.data(), nullptr, &done);
    queue.flush();
  }

  // Waits for the chunk that was sent last, and returns its sum. The slot is then free.
  [[nodiscard]] std::uint32_t collect() const {
    done.wait();
    return std::accumulate(output.begin(), output.begin() + count, 0U);
  }
};

int main(int argc, char** argv) try {
  if (argc != 4) throw std::runtime_error("usage: program FIRST COUNT CHUNK");
  const Sequence sequence{std::stoull(argv[1]), std::stoull(argv[2]),
                          static_cast<std::uint32_t>(std::stoul(argv[3]))};
  if (sequence.chunk == 0) throw std::runtime_error("a chunk cannot be empty");
  std::vector<std::uint32_t> sums(sequence.chunks());

  const cl::Device device = choose_device();
  const cl::Context context(device);
  const cl::Program program(context, kSource);
  program.build();
  cl::Kernel kernel(program, "scramble");

  // TODO 2: Make two slots, each with a queue of its own.
  const cl::CommandQueue queue(context, device);
  Slot slot(context, queue, sequence.chunk);

  // TODO 3: Give the chunks to the slots in turn, and collect each as late as you can.
  for (std::size_t c = 0; c < sums.size(); ++c) {
    slot.send(kernel, sequence, c);
    sums[c] = slot.collect();
  }

  write_file("sums.bin", sums.data(), sums.size());
} catch (const cl::Error& error) {
  std::cerr << error.what() << " failed with code " << error.err() << '\n';
  return 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
