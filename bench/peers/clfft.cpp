#include <clFFT.h>

#include "peers/opencl_peer.hpp"

namespace lockstep::bench::clfft_peer {

void require(clfftStatus status) {
  if (status != CLFFT_SUCCESS)
    throw std::runtime_error("clFFT gave status " + std::to_string(status) + '.');
}

/// clFFT has one state for the whole process, which lasts while any plan does.
std::shared_ptr<void> library_in_use() {
  static std::weak_ptr<void> current;
  if (!current.expired()) return current.lock();
  clfftSetupData setup{};
  require(clfftInitSetupData(&setup));
  require(clfftSetup(&setup));
  std::shared_ptr<void> held(nullptr, [](void* /*nothing*/) { clfftTeardown(); });
  current = held;
  return held;
}

/// Owns a plan for one-dimensional transforms of `n` points.
class FftPlan {
 public:
  FftPlan(cl_context context, std::size_t n) {
    require(clfftCreateDefaultPlan(&handle_, context, CLFFT_1D, &n));
  }
  FftPlan(const FftPlan&) = delete;
  FftPlan& operator=(const FftPlan&) = delete;
  ~FftPlan() { clfftDestroyPlan(&handle_); }

  [[nodiscard]] clfftPlanHandle get() const { return handle_; }

 private:
  std::shared_ptr<void> library_ = library_in_use();
  clfftPlanHandle handle_ = 0;
};

OpenClPeer::Work fft(const OpenClPeer& p) {
  const std::size_t n = p.job.z;
  const std::size_t rows = p.job.arrays[p.job.id_of("source")].bytes / sizeof(cl_float2) / n;
  const auto plan = std::make_shared<FftPlan>(p.context(), n);
  cl_command_queue queue = p.queue();
  require(clfftSetPlanPrecision(plan->get(), CLFFT_SINGLE));
  require(clfftSetLayout(plan->get(), CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_INTERLEAVED));
  require(clfftSetResultLocation(plan->get(), CLFFT_OUTOFPLACE));
  require(clfftSetPlanBatchSize(plan->get(), rows));
  require(clfftSetPlanDistance(plan->get(), n, n));
  require(clfftBakePlan(plan->get(), 1, &queue, nullptr, nullptr));
  return [plan, queue, source = p.buffer("source"), target = p.buffer("target")]() mutable {
    require(clfftEnqueueTransform(plan->get(), CLFFT_FORWARD, 1, &queue, 0, nullptr, nullptr,
                                  &source, &target, nullptr));
  };
}

}  // namespace lockstep::bench::clfft_peer

const char* lockstep_peer_name() { return "clFFT " LOCKSTEP_PEER_VERSION; }

lockstep::bench::Peer* lockstep_peer(const lockstep::bench::PeerJob& job) {
  return lockstep::bench::OpenClPeer::make(job, {{"fft", lockstep::bench::clfft_peer::fft}});
}
