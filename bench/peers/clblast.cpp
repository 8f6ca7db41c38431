#include <clblast.h>

#include "peers/opencl_peer.hpp"

namespace lockstep::bench::clblast_peer {

using clblast::Layout;
using clblast::Transpose;
using Work = OpenClPeer::Work;

/// CLBlast takes its queue by pointer, and reports by status.
template <class Routine>
Work calling(const OpenClPeer& peer, Routine routine) {
  return [queue = peer.queue(), routine]() mutable {
    const clblast::StatusCode status = routine(&queue);
    if (status == clblast::StatusCode::kSuccess) return;
    throw std::runtime_error("CLBlast gave status " + std::to_string(static_cast<int>(status)) +
                             '.');
  };
}

Work saxpy(const OpenClPeer& p) {
  return calling(p, [&p](cl_command_queue* queue) {
    return clblast::Axpy(p.job.x, p.job.number("a"), p.buffer("x"), 0, 1, p.buffer("y"), 0, 1,
                         queue);
  });
}

Work sum(const OpenClPeer& p) {
  return calling(p, [&p](cl_command_queue* queue) {
    return clblast::Sum<float>(p.job.x, p.buffer("total"), 0, p.buffer("x"), 0, 1, queue);
  });
}

Work dot(const OpenClPeer& p) {
  return calling(p, [&p](cl_command_queue* queue) {
    return clblast::Dot<float>(p.job.x, p.buffer("total"), 0, p.buffer("x"), 0, 1, p.buffer("y"), 0,
                               1, queue);
  });
}

Work transpose(const OpenClPeer& p) {
  return calling(p, [&p, rows = p.job.x, columns = p.job.y](cl_command_queue* queue) {
    return clblast::Omatcopy(Layout::kRowMajor, Transpose::kYes, rows, columns, 1.0F,
                             p.buffer("source"), 0, columns, p.buffer("target"), 0, rows, queue);
  });
}

Work sgemm(const OpenClPeer& p) {
  return calling(
      p, [&p, rows = p.job.x, columns = p.job.y, depth = p.job.z](cl_command_queue* queue) {
        return clblast::Gemm(Layout::kRowMajor, Transpose::kNo, Transpose::kNo, rows, columns,
                             depth, 1.0F, p.buffer("a"), 0, depth, p.buffer("b"), 0, columns, 0.0F,
                             p.buffer("c"), 0, columns, queue);
      });
}

}  // namespace lockstep::bench::clblast_peer

const char* lockstep_peer_name() { return "CLBlast " LOCKSTEP_PEER_VERSION; }

lockstep::bench::Peer* lockstep_peer(const lockstep::bench::PeerJob& job) {
  using namespace lockstep::bench::clblast_peer;
  return lockstep::bench::OpenClPeer::make(
      job,
      {{"saxpy", saxpy}, {"sum", sum}, {"dot", dot}, {"transpose", transpose}, {"sgemm", sgemm}});
}
