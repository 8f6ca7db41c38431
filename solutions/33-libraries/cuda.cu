// Draws a weighted lottery on the device. It stops after STAGE, which is `tickets`, `ends` or
// `winner`, and writes that to STAGE.bin.
//
//   nvcc -std=c++20 -O2 cuda.cu -o program -lcublas
//   ./program STAGE

#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <thrust/binary_search.h>
#include <thrust/device_vector.h>

#include <algorithm>
#include <cub/device/device_scan.cuh>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

constexpr unsigned kBlockSize = 256;

__global__ void count_tickets(const float* scores, unsigned* tickets, unsigned rows) {
  const unsigned r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r < rows) tickets[r] = scores[r] > 0 ? static_cast<unsigned>(scores[r]) : 0;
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

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusName(status));
}

// The plain device pointer that kernels, cuBLAS and CUB take.
template <class T>
T* raw(thrust::device_vector<T>& values) {
  return thrust::raw_pointer_cast(values.data());
}

std::vector<unsigned> download(const thrust::device_vector<unsigned>& values) {
  std::vector<unsigned> copy(values.size());
  thrust::copy(values.begin(), values.end(), copy.begin());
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

  // Each of these allocates on the device, uploads or fills with zeros, and frees itself.
  thrust::device_vector<float> features = host_features;
  thrust::device_vector<float> weights = host_weights;
  thrust::device_vector<float> scores(rows);
  thrust::device_vector<unsigned> tickets(rows);
  thrust::device_vector<unsigned> ends(rows);

  cublasHandle_t blas;
  check(cublasCreate(&blas));
  const float one = 1, zero = 0;
  // cuBLAS takes our rows for columns, and so sees the transpose. CUBLAS_OP_T turns that back.
  check(cublasSgemv(blas, CUBLAS_OP_T, columns, rows, &one, raw(features), columns, raw(weights), 1,
                    &zero, raw(scores), 1));
  count_tickets<<<(rows + kBlockSize - 1) / kBlockSize, kBlockSize>>>(raw(scores), raw(tickets),
                                                                      rows);
  check(cudaGetLastError());
  check(cublasDestroy(blas));
  if (stage == "tickets") return finish(stage, download(tickets));

  // The first call only says how much working memory the second needs.
  std::size_t bytes = 0;
  check(cub::DeviceScan::InclusiveSum(nullptr, bytes, raw(tickets), raw(ends), rows));
  void* work = nullptr;
  check(cudaMalloc(&work, bytes));
  check(cub::DeviceScan::InclusiveSum(work, bytes, raw(tickets), raw(ends), rows));
  check(cudaFree(work));
  if (stage == "ends") return finish(stage, download(ends));

  const unsigned winner = thrust::upper_bound(ends.begin(), ends.end(), drawn) - ends.begin();
  return finish(stage, {winner});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
