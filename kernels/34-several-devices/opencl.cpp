// Lets heat spread through the box in field.bin for STEPS steps, and writes it to result.bin. Each
// rank takes a slab of the box, on a device of its own. Your part follows `Slab`.
//
//   mpicxx -std=c++20 -O2 opencl.cpp -o program -lOpenCL
//   mpirun -n 2 ./program WIDTH HEIGHT STEPS

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <mpi.h>

#include <CL/opencl.hpp>
#include <algorithm>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

constexpr std::size_t kGroupSize = 128;
// Along x, a work-item for each cell of a plane. Along y, a group for each plane from `first`.
constexpr const char* kSource = R"(
__kernel void heat(__global const float* now, __global float* next, int width, int height,
                   int first) {
  const int plane = width * height;
  const int i = get_global_id(0);
  if (i >= plane) return;
  const int x = i % width;
  const int row = i - x;
  const int base = (first + (int)get_global_id(1)) * plane;
  const float around =
      now[base + row + (x + width - 1) % width] + now[base + row + (x + 1) % width] +
      now[base + (i + plane - width) % plane] + now[base + (i + width) % plane] +
      now[base + i - plane] + now[base + i + plane];
  next[base + i] = 0.25f * now[base + i] + 0.125f * around;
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

// The ranks of one machine take its GPUs in turn or, if it has none, any devices.
cl::Device choose_device(int local_rank) {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (const cl_device_type type : {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_DEFAULT}) {
    for (const cl::Platform& platform : platforms) {
      cl_uint count = 0;
      if (clGetDeviceIDs(platform(), type, 0, nullptr, &count) != CL_SUCCESS) continue;
      std::vector<cl::Device> devices;
      platform.getDevices(type, &devices);
      return devices.at(local_rank % count);
    }
  }
  throw std::runtime_error("there is no OpenCL device");
}

// One rank's planes, on its device. Its own are 1 to `count`, and planes 0 and `count + 1` are the
// halos. Commands run in the order of the calls, and only `wait_for_edges` and `result` wait.
struct Slab {
  int width, height, plane, count;
  std::vector<float> staging = std::vector<float>(std::size_t{4} * plane);
  // On the host, each of `plane` floats. The edges go out, and the halos come in.
  float* lower_edge = staging.data();
  float* upper_edge = lower_edge + plane;
  float* lower_halo = upper_edge + plane;
  float* upper_halo = lower_halo + plane;
  std::size_t plane_bytes = plane * sizeof(float);
  cl::CommandQueue queue;
  cl::Kernel kernel;
  cl::Buffer now, next;
  cl::Event edges_are_here;

  Slab(int local_rank, int w, int h, const std::vector<float>& values)
      : width(w), height(h), plane(w * h), count((static_cast<int>(values.size()) / plane) - 2) {
    const cl::Device device = choose_device(local_rank);
    const cl::Context context(device);
    const cl::Program program(context, kSource);
    program.build();
    kernel = cl::Kernel(program, "heat");
    queue = cl::CommandQueue(context, device);
    for (cl::Buffer* each : {&now, &next}) {
      *each = cl::Buffer(context, CL_MEM_READ_WRITE, (count + 2) * plane_bytes);
      queue.enqueueWriteBuffer(*each, CL_TRUE, 0, (count + 2) * plane_bytes, values.data());
    }
  }
  Slab(const Slab&) = delete;
  Slab& operator=(const Slab&) = delete;

  // Starts copying planes 1 and `count` to `lower_edge` and `upper_edge`.
  void download_edges() {
    queue.enqueueReadBuffer(now, CL_FALSE, plane_bytes, plane_bytes, lower_edge);
    queue.enqueueReadBuffer(now, CL_FALSE, count * plane_bytes, plane_bytes, upper_edge, nullptr,
                            &edges_are_here);
  }

  // Waits for that download, and so for all that came before it.
  void wait_for_edges() { edges_are_here.wait(); }

  // Starts copying `lower_halo` and `upper_halo` to planes 0 and `count + 1`.
  void upload_halos() {
    queue.enqueueWriteBuffer(now, CL_FALSE, 0, plane_bytes, lower_halo);
    queue.enqueueWriteBuffer(now, CL_FALSE, (count + 1) * plane_bytes, plane_bytes, upper_halo);
  }

  // Starts computing the next values of planes `first` to `last`, if there are any.
  void update(int first, int last) {
    if (first > last) return;
    if (first < 1 || last > count) throw std::runtime_error("update: planes run from 1 to count");
    kernel.setArg(0, now);
    kernel.setArg(1, next);
    kernel.setArg(2, width);
    kernel.setArg(3, height);
    kernel.setArg(4, first);
    const std::size_t groups = (plane + kGroupSize - 1) / kGroupSize;
    queue.enqueueNDRangeKernel(kernel, cl::NullRange,
                               cl::NDRange(groups * kGroupSize, last - first + 1),
                               cl::NDRange(kGroupSize, 1));
    queue.flush();
  }

  // The next values become the present ones.
  void swap() { std::swap(now, next); }

  std::vector<float> result() {
    std::vector<float> values(std::size_t(count) * plane);
    queue.enqueueReadBuffer(now, CL_TRUE, plane_bytes, count * plane_bytes, values.data());
    return values;
  }
};

// The planes of the whole box that one rank owns.
struct Share {
  int first;
  int count;
};

Share share_of(int rank, int ranks, int depth) {
  // TODO 1: this loses planes, unless `ranks` divides `depth`.
  const int count = depth / ranks;
  return {rank * count, count};
}

// Sends each edge to the rank that lies beyond it, and returns when both halos have come.
void exchange(Slab& slab, int rank, int ranks) {
  // TODO 2: two receives and two sends, each of `slab.plane` floats.
}

void take_step(Slab& slab, [[maybe_unused]] int rank, [[maybe_unused]] int ranks) {
  // TODO 2: the halos are right only in the first step. Renew them, by way of `exchange`.
  // TODO 3: keep the device busy meanwhile.
  slab.update(1, slab.count);
  slab.swap();
}

// This rank's number among those on the same machine, by which it chooses a device.
int local_rank() {
  MPI_Comm machine;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  int rank = 0;
  MPI_Comm_rank(machine, &rank);
  MPI_Comm_free(&machine);
  return rank;
}

// A share of the box, between the planes that lie below and above it.
std::vector<float> with_halos(const std::vector<float>& box, int plane, Share share) {
  const int depth = static_cast<int>(box.size()) / plane;
  if (share.count < 1 || share.first < 0 || share.first + share.count > depth) {
    throw std::runtime_error("a share is empty, or goes past the end of the box");
  }
  std::vector<float> values(std::size_t(share.count + 2) * plane);
  float* to = values.data();
  for (int z = share.first - 1; z <= share.first + share.count; ++z) {
    const float* start = &box[std::size_t((z + depth) % depth) * plane];
    to = std::copy_n(start, plane, to);
  }
  return values;
}

void simulate(int width, int height, int steps) {
  int rank = 0, ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const std::vector<float> box = read_file<float>("field.bin");
  const int plane = width * height;
  if (width < 1 || height < 1 || box.size() % plane != 0) {
    throw std::runtime_error("field.bin is not made of such planes");
  }
  const int depth = static_cast<int>(box.size()) / plane;

  Slab slab(local_rank(), width, height, with_halos(box, plane, share_of(rank, ranks, depth)));
  for (int step = 0; step < steps; ++step) take_step(slab, rank, ranks);
  const std::vector<float> mine = slab.result();

  // Rank 0 gathers the slabs, each to its place.
  std::vector<int> sizes(ranks), places(ranks);
  for (int other = 0; other < ranks; ++other) {
    sizes[other] = share_of(other, ranks, depth).count * plane;
    places[other] = share_of(other, ranks, depth).first * plane;
  }
  std::vector<float> result(rank == 0 ? box.size() : 0);
  MPI_Gatherv(mine.data(), static_cast<int>(mine.size()), MPI_FLOAT, result.data(), sizes.data(),
              places.data(), MPI_FLOAT, 0, MPI_COMM_WORLD);
  if (rank == 0) write_file("result.bin", result.data(), result.size());
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  try {
    if (argc != 4) throw std::runtime_error("usage: program WIDTH HEIGHT STEPS");
    simulate(std::stoi(argv[1]), std::stoi(argv[2]), std::stoi(argv[3]));
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);  // Or the other ranks would wait for this one for ever.
  }
  MPI_Finalize();
}
