#include <cublas_v2.h>

#include "peers/cuda_peer.hpp"

namespace lockstep::bench::cublas_peer {

using Work = CudaPeer::Work;

constexpr float kOne = 1;
constexpr float kZero = 0;

void require(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuBLAS says: ") + cublasGetStatusString(status) + '.');
}

/// The default maths mode keeps to plain FP32: TF32 must be asked for.
template <class Routine>
Work calling(Routine routine, cublasPointerMode_t scalars = CUBLAS_POINTER_MODE_HOST) {
  cublasHandle_t made = nullptr;
  require(cublasCreate(&made));
  const std::shared_ptr<cublasContext> handle(made, cublasDestroy);
  require(cublasSetPointerMode(made, scalars));
  return [handle, routine] { require(routine(handle.get())); };
}

Work saxpy(const CudaPeer& p) {
  return calling(
      [n = static_cast<int>(p.job.x), a = p.job.number("a"), x = p.array("x"),
       y = p.array("y")](cublasHandle_t handle) { return cublasSaxpy(handle, n, &a, x, 1, y, 1); });
}

Work dot(const CudaPeer& p) {
  return calling(
      [n = static_cast<int>(p.job.x), x = p.array("x"), y = p.array("y"), total = p.array("total")](
          cublasHandle_t handle) { return cublasSdot(handle, n, x, 1, y, 1, total); },
      CUBLAS_POINTER_MODE_DEVICE);
}

// cuBLAS stores by columns, so it sees each of the lessons' matrices transposed.

Work transpose(const CudaPeer& p) {
  const auto rows = static_cast<int>(p.job.x);
  const auto columns = static_cast<int>(p.job.y);
  return calling(
      [=, source = p.array("source"), target = p.array("target")](cublasHandle_t handle) {
        return cublasSgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, rows, columns, &kOne, source, columns,
                           &kZero, target, rows, target, rows);
      });
}

Work sgemm(const CudaPeer& p) {
  const auto rows = static_cast<int>(p.job.x);
  const auto columns = static_cast<int>(p.job.y);
  const auto depth = static_cast<int>(p.job.z);
  return calling([=, a = p.array("a"), b = p.array("b"), c = p.array("c")](cublasHandle_t handle) {
    return cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, columns, rows, depth, &kOne, b, columns, a,
                       depth, &kZero, c, columns);
  });
}

}  // namespace lockstep::bench::cublas_peer

const char* lockstep_peer_name() { return "cuBLAS " LOCKSTEP_PEER_VERSION; }

lockstep::bench::Peer* lockstep_peer(const lockstep::bench::PeerJob& job) {
  using namespace lockstep::bench::cublas_peer;
  return lockstep::bench::CudaPeer::make(
      job, {{"saxpy", saxpy}, {"dot", dot}, {"transpose", transpose}, {"sgemm", sgemm}});
}
