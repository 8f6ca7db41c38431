#pragma once

#include <CL/cl.h>

#include <functional>
#include <memory>

#include "peers/peer.hpp"

namespace lockstep::bench {

/// A context, a queue and the job's buffers, for any OpenCL library to work on.
class OpenClPeer : public Peer {
 public:
  using Work = std::function<void()>;
  /// Does what a program would do once, and returns what it would repeat.
  using Prepare = Work (*)(const OpenClPeer&);

  /// Null if `operations` lacks the job's.
  static Peer* make(const PeerJob& job, const std::map<std::string, Prepare>& operations);

  void upload(std::size_t id, const void* from) override;
  void download(std::size_t id, void* to) override;
  double run() override;

  [[nodiscard]] cl_device_id device() const { return device_; }
  [[nodiscard]] cl_context context() const { return context_.get(); }
  [[nodiscard]] cl_command_queue queue() const { return queue_.get(); }
  [[nodiscard]] cl_mem buffer(const std::string& name) const {
    return buffers_[job.id_of(name)].get();
  }

  const PeerJob job;

 private:
  template <class Handle>
  using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cl_int (*)(Handle)>;

  explicit OpenClPeer(PeerJob given);

  cl_device_id device_;
  Owned<cl_context> context_{nullptr, clReleaseContext};
  Owned<cl_command_queue> queue_{nullptr, clReleaseCommandQueue};
  std::vector<Owned<cl_mem>> buffers_;
  Work work_;
};

}  // namespace lockstep::bench
