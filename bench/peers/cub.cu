#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include "peers/cuda_peer.hpp"

namespace lockstep::bench::cub_peer {

using Work = CudaPeer::Work;

/// Given no scratch memory, a CUB routine only says how much it needs.
template <class Routine>
Work with_scratch(Routine routine) {
  std::size_t bytes = 0;
  require_cuda(routine(nullptr, bytes));
  return [routine, bytes, scratch = device_memory(bytes)]() mutable {
    require_cuda(routine(scratch.get(), bytes));
  };
}

int count(const CudaPeer& p) { return static_cast<int>(p.job.x); }

Work sum(const CudaPeer& p) {
  return with_scratch([n = count(p), x = p.array("x"), total = p.array("total")](
                          void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::Sum(scratch, bytes, x, total, n);
  });
}

Work scan(const CudaPeer& p) {
  return with_scratch([n = count(p), values = p.array<unsigned>("values"),
                       sums = p.array<unsigned>("sums")](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, values, sums, n);
  });
}

Work histogram(const CudaPeer& p) {
  const auto bin_count =
      static_cast<unsigned>(p.job.arrays[p.job.id_of("bins")].bytes / sizeof(unsigned));
  return with_scratch([=, n = count(p), values = p.array<unsigned>("values"),
                       bins = p.array<unsigned>("bins")](void* scratch, std::size_t& bytes) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, values, bins,
                                               static_cast<int>(bin_count + 1), 0U, bin_count, n);
  });
}

Work sort(const CudaPeer& p) {
  return with_scratch([n = count(p), keys = p.array<unsigned>("keys"),
                       sorted = p.array<unsigned>("sorted")](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, sorted, n);
  });
}

}  // namespace lockstep::bench::cub_peer

const char* lockstep_peer_name() { return "CUB " LOCKSTEP_PEER_VERSION; }

lockstep::bench::Peer* lockstep_peer(const lockstep::bench::PeerJob& job) {
  namespace here = lockstep::bench::cub_peer;
  return lockstep::bench::CudaPeer::make(job, {{"sum", here::sum},
                                               {"scan", here::scan},
                                               {"histogram", here::histogram},
                                               {"sort", here::sort}});
}
