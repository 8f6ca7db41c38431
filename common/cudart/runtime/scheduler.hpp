#pragma once

#include <deque>

#include "cudart/runtime/address_space.hpp"
#include "cudart/runtime/work.hpp"
#include "host/inspection/reporter.hpp"
#include "support/stopwatch.hpp"

namespace lockstep::cudart {

using WorkPointer = std::shared_ptr<Work>;

/// Keeps the streams' work until something waits for it, and finds races between streams and with
/// the host. That work has run and that the host knows it has are kept apart: races are judged by
/// what the program has waited for, never by the order in which the emulator happened to run it.
class Scheduler {
 public:
  Scheduler(Reporter& reporter, AddressSpace& memory);

  /// Of the present device.
  std::size_t legacy_stream();
  [[nodiscard]] int device_of(std::size_t stream) const { return streams_[stream].device; }
  /// Has each device's default stream wait for the work that the other has so far.
  void join_devices();
  /// On the present device. A blocking stream is ordered with that one's legacy default stream.
  std::size_t open_stream(bool is_blocking);
  void close_stream(std::size_t stream) { streams_[stream].is_open = false; }

  [[nodiscard]] bool has_several_streams() const { return streams_.size() > 1; }

  /// `accesses` are for the trace, and `event` is further work that must end first.
  WorkPointer issue(std::size_t stream, Work work, std::vector<record::Access> accesses = {},
                    const WorkPointer& event = {});
  /// The work whose end means that the stream is idle; null if it never had any.
  WorkPointer tail(std::size_t stream);

  /// These run work without the host learning that it has ended.
  void run(const Work& work);
  void run_everything();

  void wait(const WorkPointer& work);
  /// On one device, or on all.
  void wait_for_everything(std::optional<int> device = {});
  /// Says "not yet" twice, so that a program that asks once and carries on regardless is caught.
  bool poll(const WorkPointer& work);
  [[nodiscard]] bool is_known_to_have_ended(const Work& work) const {
    return order_.host().covers(work.order);
  }

  /// Reports a race if the host's access clashes with work that it has not waited for. Returns the
  /// stretch around it that may be used in the same way until the next call of the API.
  Footprint::Span admit_host(const Allocation& allocation, Footprint::Span access, Operation how);

  /// Once a kernel has failed, the device runs nothing more.
  [[nodiscard]] cudaError_t sticky_error() const { return sticky_error_; }
  /// True inside a host function that a stream has called.
  [[nodiscard]] bool is_running() const { return running_ != nullptr; }
  [[nodiscard]] const Work* running() const { return running_; }
  /// Keeps the emulator's own compiling out of the times between events.
  void discount(double seconds) { discounted_seconds_ += seconds; }

 private:
  struct Stream {
    bool is_open = true;
    bool is_blocking = true;
    WorkPointer last;
    record::Id traced = 0;
    int device = 0;
    bool is_legacy = false;
  };

  /// Whether the legacy default stream is one of the two, and orders them.
  static bool are_ordered(const Stream& a, const Stream& b) {
    return a.device == b.device && a.is_legacy != b.is_legacy && a.is_blocking && b.is_blocking;
  }

  void run_covered_by(VectorClock clock);
  void execute(const WorkPointer& work);
  void look_for_race(const Work& work);
  void learn(const Work& ended);
  void watch_if_suspect(Work& work);

  Reporter* reporter_;
  AddressSpace* memory_;
  std::vector<Stream> streams_;
  /// Not yet run, in the order of issue.
  std::deque<WorkPointer> pending_;
  /// Has run, and may still turn out to race.
  std::deque<WorkPointer> recent_;
  programs::CommandOrder order_;
  /// The launches that watch_if_suspect() has slowed down.
  std::size_t suspects_ = 0;
  const Work* running_ = nullptr;
  cudaError_t sticky_error_ = cudaSuccess;
  Stopwatch stopwatch_;
  double discounted_seconds_ = 0;
};

}  // namespace lockstep::cudart
