// Scrambles COUNT elements of a sequence, from index FIRST, and writes each chunk's sum to
// sums.bin.
//
//   nvcc -std=c++20 -O2 cuda.cu -o program
//   ./program FIRST COUNT CHUNK

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

constexpr unsigned kBlockSize = 256;

__global__ void scramble(const unsigned* x, unsigned* y, std::uint64_t first, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const std::uint64_t index = first + i;
  const unsigned low = static_cast<unsigned>(index);
  const unsigned high = static_cast<unsigned>(index >> 32);
  const unsigned mixed = (x[i] ^ low) * 0x85EBCA6Bu;
  y[i] = (mixed ^ (mixed >> 15)) + high;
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
  cudaStream_t queue;
  unsigned *input, *output;  // Pinned, on the host.
  unsigned *x, *y;           // On the device.
  unsigned count = 0;
  cudaEvent_t done;

  Slot(cudaStream_t its_queue, unsigned chunk) : queue(its_queue) {
    for (unsigned** each : {&input, &output}) check(cudaMallocHost(each, chunk * sizeof(unsigned)));
    for (unsigned** each : {&x, &y}) check(cudaMalloc(each, chunk * sizeof(unsigned)));
    check(cudaEventCreate(&done));
  }
  Slot(const Slot&) = delete;
  Slot& operator=(const Slot&) = delete;
  ~Slot() {
    cudaEventDestroy(done);
    for (unsigned* each : {x, y}) cudaFree(each);
    for (unsigned* each : {input, output}) cudaFreeHost(each);
  }

  // Starts chunk `c` on its way, and returns without waiting.
  void send(const Sequence& sequence, std::size_t c) {
    count = sequence.count_of(c);
    const std::size_t bytes = count * sizeof(unsigned);
    produce(input, sequence.first_of(c), count, sequence.key);
    check(cudaMemcpyAsync(x, input, bytes, cudaMemcpyHostToDevice, queue));
    const unsigned blocks = (count + kBlockSize - 1) / kBlockSize;
    scramble<<<blocks, kBlockSize, 0, queue>>>(x, y, sequence.first_of(c), count);
    check(cudaGetLastError());
    check(cudaMemcpyAsync(output, y, bytes, cudaMemcpyDeviceToHost, queue));
    check(cudaEventRecord(done, queue));
  }

  // Waits for the chunk that was sent last, and returns its sum. The slot is then free.
  unsigned collect() const {
    check(cudaEventSynchronize(done));
    return std::accumulate(output, output + count, 0u);
  }
};

int main(int argc, char** argv) try {
  if (argc != 4) throw std::runtime_error("usage: program FIRST COUNT CHUNK");
  const Sequence sequence{std::stoull(argv[1]), std::stoull(argv[2]),
                          static_cast<std::uint32_t>(std::stoul(argv[3]))};
  if (sequence.chunk == 0) throw std::runtime_error("a chunk cannot be empty");
  std::vector<std::uint32_t> sums(sequence.chunks());

  cudaStream_t even, odd;
  check(cudaStreamCreate(&even));
  check(cudaStreamCreate(&odd));
  Slot slots[] = {Slot(even, sequence.chunk), Slot(odd, sequence.chunk)};

  // Chunk c takes over the slot of chunk c - 2. Two more turns at the end collect the last two.
  for (std::size_t c = 0; c < sums.size() + 2; ++c) {
    Slot& slot = slots[c % 2];
    if (c >= 2) sums[c - 2] = slot.collect();
    if (c < sums.size()) slot.send(sequence, c);
  }
  for (cudaStream_t queue : {even, odd}) check(cudaStreamDestroy(queue));

  write_file("sums.bin", sums.data(), sums.size());
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
