#pragma once

#include <cuda_runtime.h>

#include <functional>
#include <memory>

#include "peers/peer.hpp"

namespace lockstep::bench {

inline void require_cuda(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(std::string("CUDA says: ") + cudaGetErrorString(status) + '.');
}

inline std::shared_ptr<void> device_memory(std::size_t bytes) {
  void* memory = nullptr;
  require_cuda(cudaMalloc(&memory, bytes));
  return {memory, cudaFree};
}

inline std::shared_ptr<CUevent_st> device_event() {
  cudaEvent_t event = nullptr;
  require_cuda(cudaEventCreate(&event));
  return {event, cudaEventDestroy};
}

/// The job's arrays on a card, for any CUDA library to work on.
class CudaPeer : public Peer {
 public:
  using Work = std::function<void()>;
  /// Does what a program would do once, and returns what it would repeat.
  using Prepare = Work (*)(const CudaPeer&);

  CudaPeer(PeerJob given, Prepare prepare) : job(std::move(given)) {
    require_cuda(cudaSetDevice(static_cast<int>(job.device)));
    for (const PeerJob::Array& each : job.arrays) arrays_.push_back(device_memory(each.bytes));
    begin_ = device_event();
    end_ = device_event();
    work_ = prepare(*this);
  }

  /// Null if `operations` lacks the job's.
  static Peer* make(const PeerJob& job, const std::map<std::string, Prepare>& operations) {
    return operations.contains(job.operation) ? new CudaPeer(job, operations.at(job.operation))
                                              : nullptr;
  }

  void upload(std::size_t id, const void* from) override {
    require_cuda(cudaMemcpy(arrays_[id].get(), from, job.arrays[id].bytes, cudaMemcpyHostToDevice));
    // A copy from pageable memory returns once it has been staged.
    require_cuda(cudaDeviceSynchronize());
  }
  void download(std::size_t id, void* to) override {
    require_cuda(cudaMemcpy(to, arrays_[id].get(), job.arrays[id].bytes, cudaMemcpyDeviceToHost));
  }
  double run() override {
    require_cuda(cudaEventRecord(begin_.get()));
    work_();
    require_cuda(cudaEventRecord(end_.get()));
    require_cuda(cudaDeviceSynchronize());
    float milliseconds = 0;
    require_cuda(cudaEventElapsedTime(&milliseconds, begin_.get(), end_.get()));
    return 1e-3 * milliseconds;
  }

  template <class T = float>
  [[nodiscard]] T* array(const std::string& name) const {
    return static_cast<T*>(arrays_[job.id_of(name)].get());
  }

  const PeerJob job;

 private:
  std::vector<std::shared_ptr<void>> arrays_;
  std::shared_ptr<CUevent_st> begin_;
  std::shared_ptr<CUevent_st> end_;
  Work work_;
};

}  // namespace lockstep::bench
