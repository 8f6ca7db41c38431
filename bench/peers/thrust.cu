// Thrust as programs call it: each call allocates its own scratch memory, and waits for its result.

#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/inner_product.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include "peers/cuda_peer.hpp"

namespace lockstep::bench::thrust_peer {

using Work = CudaPeer::Work;

struct ScaleAndAdd {
  float a;
  __device__ float operator()(float x, float y) const { return (a * x) + y; }
};

/// Thrust brings a total to the host, and the problem wants it on the device.
void store(float* total, float value) {
  require_cuda(cudaMemcpyAsync(total, &value, sizeof value, cudaMemcpyHostToDevice));
}

Work saxpy(const CudaPeer& p) {
  return [n = p.job.x, a = p.job.number("a"), x = p.array("x"), y = p.array("y")] {
    thrust::transform(thrust::device, x, x + n, y, y, ScaleAndAdd{a});
  };
}

Work sum(const CudaPeer& p) {
  return [n = p.job.x, x = p.array("x"), total = p.array("total")] {
    store(total, thrust::reduce(thrust::device, x, x + n));
  };
}

Work dot(const CudaPeer& p) {
  return [n = p.job.x, x = p.array("x"), y = p.array("y"), total = p.array("total")] {
    store(total, thrust::inner_product(thrust::device, x, x + n, y, 0.0F));
  };
}

Work scan(const CudaPeer& p) {
  return [n = p.job.x, values = p.array<unsigned>("values"), sums = p.array<unsigned>("sums")] {
    thrust::exclusive_scan(thrust::device, values, values + n, sums);
  };
}

Work sort(const CudaPeer& p) {
  return [n = p.job.x, keys = p.array<unsigned>("keys"), sorted = p.array<unsigned>("sorted")] {
    thrust::copy(thrust::device, keys, keys + n, sorted);
    thrust::sort(thrust::device, sorted, sorted + n);
  };
}

}  // namespace lockstep::bench::thrust_peer

const char* lockstep_peer_name() { return "Thrust " LOCKSTEP_PEER_VERSION; }

lockstep::bench::Peer* lockstep_peer(const lockstep::bench::PeerJob& job) {
  namespace here = lockstep::bench::thrust_peer;
  return lockstep::bench::CudaPeer::make(job, {{"saxpy", here::saxpy},
                                               {"sum", here::sum},
                                               {"dot", here::dot},
                                               {"scan", here::scan},
                                               {"sort", here::sort}});
}
