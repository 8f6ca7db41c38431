// Draws a weighted lottery on the device. It stops after STAGE, which is `tickets`, `ends` or
// `winner`, and writes that to STAGE.bin.
//
//   c++ -std=c++20 -O2 opencl.cpp -o program -lclblast -lOpenCL
//   ./program STAGE

#define CL_TARGET_OPENCL_VERSION 200
#include <clblast.h>

#include <algorithm>
#include <boost/compute.hpp>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

namespace compute = boost::compute;

constexpr std::size_t kGroupSize = 256;
constexpr const char* kSource = R"(
__kernel void count_tickets(__global const float* scores, __global uint* tickets, uint rows) {
  // TODO 1: give each row as many tickets as its score, or none if that is negative.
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

// CLBlast returns a code, and never throws. clblast.h has the names.
void check(clblast::StatusCode code) {
  if (code == clblast::StatusCode::kSuccess) return;
  throw std::runtime_error("CLBlast failed with code " + std::to_string(static_cast<int>(code)));
}

// The plain handle that CLBlast takes.
template <class T>
cl_mem raw(const compute::vector<T>& values) {
  return values.get_buffer().get();
}

std::vector<unsigned> download(const compute::vector<unsigned>& values,
                               compute::command_queue& queue) {
  std::vector<unsigned> copy(values.size());
  compute::copy(values.begin(), values.end(), copy.begin(), queue);
  return copy;
}

// Returns main's exit code.
int finish(const std::string& stage, const std::vector<unsigned>& result) {
  write_file(stage + ".bin", result.data(), result.size());
  return 0;
}

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: program tickets|ends|winner");
  const std::string stage = argv[1];
  const std::vector<float> host_features = read_file<float>("features.bin");
  const std::vector<float> host_weights = read_file<float>("weights.bin");
  const unsigned drawn = read_file<unsigned>("drawn.bin")[0];
  const unsigned columns = host_weights.size();
  const unsigned rows = host_features.size() / columns;

  // A GPU if there is one. Both libraries and the kernel share this queue, which keeps their order.
  const compute::device device = compute::system::default_device();
  const compute::context context(device);
  compute::command_queue queue(context, device);
  cl_command_queue raw_queue = queue.get();

  // Each of these allocates on the device, uploads or fills with zeros, and frees itself.
  compute::vector<float> features(host_features.begin(), host_features.end(), queue);
  compute::vector<float> weights(host_weights.begin(), host_weights.end(), queue);
  compute::vector<float> scores(std::size_t{rows}, 0.0F, queue);
  compute::vector<unsigned> tickets(std::size_t{rows}, 0U, queue);
  compute::vector<unsigned> ends(std::size_t{rows}, 0U, queue);

  // TODO 1: scores = features x weights, with clblast::Gemv.
  compute::kernel kernel(compute::program::build_with_source(kSource, context), "count_tickets");
  kernel.set_args(scores, tickets, rows);
  const std::size_t groups = (rows + kGroupSize - 1) / kGroupSize;
  queue.enqueue_1d_range_kernel(kernel, 0, groups * kGroupSize, kGroupSize);
  if (stage == "tickets") return finish(stage, download(tickets, queue));

  // TODO 2: ends = the running sum of tickets, with Boost.Compute.
  if (stage == "ends") return finish(stage, download(ends, queue));

  // TODO 3: this fetches a whole array to learn one number. Search on the device.
  const std::vector<unsigned> copy = download(ends, queue);
  const unsigned winner = std::upper_bound(copy.begin(), copy.end(), drawn) - copy.begin();
  return finish(stage, {winner});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
