#pragma once

#include "backends/isolated/protocol.hpp"
#include "support/mapping.hpp"
#include "support/process.hpp"

namespace lockstep::isolated {

/// The parent's side of one worker process.
class Worker {
 public:
  explicit Worker(double timeout_seconds);

  /// Sends a request and waits for its answer, throwing what the worker threw. A crash or a
  /// timeout ends the worker; it is a KernelError if the request ran a kernel.
  Json call(Request request, Json arguments = {});

  /// Has the worker destroy an object, along with the next request.
  void release(std::uint64_t id) { released_.push_back(id); }

  [[nodiscard]] std::byte* window() const { return window_.data(); }
  [[nodiscard]] bool alive() const { return alive_; }
  std::string take_output();

 private:
  Json await_reply(Request request);
  bool drain_output();
  [[noreturn]] void report_death(Request request);
  [[noreturn]] void report_timeout(Request request);

  double timeout_seconds_;
  Descriptor socket_;
  Descriptor output_pipe_;
  Mapping window_;
  std::unique_ptr<Process> process_;
  Inbox inbox_;
  std::vector<std::uint64_t> released_;
  std::string output_;
  bool alive_ = true;
};

}  // namespace lockstep::isolated
