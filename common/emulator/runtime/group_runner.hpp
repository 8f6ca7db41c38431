// The scheduler of a group's threads.
//
// The idea. Each thread is a coroutine, which runs until it must wait: at a barrier, at a warp
// operation, or in a loop that watches an atomic. It leaves the site in ThreadState::wait. The
// runner takes a warp at a time, resumes its lanes in turn, and carries out a warp operation when
// its lanes have all arrived. When no thread can run, all are at a barrier or have finished.
//
// The invariant. A barrier opens only when no thread is runnable. In a watched launch all must then
// be at one site with one stamp, and anything else is a divergent barrier.
//
// An example: 64 threads, and `a; __syncthreads(); b;`. Threads 0 to 31 each run `a` and stop, and
// then 32 to 63 do. Nobody is runnable and all are alike, so the barrier opens, and they run `b` in
// the same order. A missing barrier therefore gives the same wrong answer every time.
#pragma once

#include <span>

#include "emulator/launch.hpp"
#include "emulator/runtime/printer.hpp"
#include "inspect/narrator.hpp"

namespace lockstep::emulator {

/// Runs the groups of a launch, one at a time, on the calling thread. The order in which a group's
/// threads take turns is fixed, so results are too.
class GroupRunner {
 public:
  explicit GroupRunner(const BoundLaunch& launch);
  GroupRunner(const GroupRunner&) = delete;
  GroupRunner& operator=(const GroupRunner&) = delete;
  ~GroupRunner();

  /// Returns what stopped the group, if it did not finish.
  std::optional<Finding> run(std::uint64_t group);

  /// For making a sink.
  [[nodiscard]] inspect::LaunchMemory memory() const;
  /// A program that was compiled with hooks needs this before it runs. A group that takes more than
  /// `max_steps` loop iterations has hung.
  void send_events_to(inspect::EventSink& sink, std::uint64_t max_steps);
  /// From now on, a loop that is sure to end may take longer, and a group gets a fresh budget
  /// whenever one of its threads finishes.
  void allow_for_progress() { allows_for_progress_ = true; }

  /// From now on a group that comes to a barrier of the whole grid is put aside, and goes on when
  /// it is run again. Without this, such a barrier waits only for the group.
  void heed_grid_barriers() { heeds_grid_barriers_ = true; }
  [[nodiscard]] bool has_paused_groups() const { return !paused_.empty(); }
  /// Once every group has run: the fault, if some wait for the grid and others have ended.
  [[nodiscard]] std::optional<Finding> uneven_pause() const;

  // For the hooks.
  [[nodiscard]] const BoundLaunch& launch() const { return launch_; }
  Printer& printer() { return printer_; }
  void* frame_for(const ThreadState& thread, std::size_t bytes);

 private:
  using Lanes = std::span<ThreadState>;

  /// A warp that is still busy after this many turns may be waiting for another warp.
  static constexpr int kTurnsPerVisit = 64;

  /// A group that waits for the rest of its grid.
  struct Paused {
    inspect::SiteId site = 0;
    std::vector<ThreadState> threads;
    /// Of each of memories().
    std::vector<std::vector<std::byte>> contents;
  };

  [[nodiscard]] std::array<std::span<std::byte>, 4> memories() const;
  void pause(const ThreadState& first);
  /// Brings the present group back, if it was paused.
  bool resume();

  [[nodiscard]] std::size_t warp_width() const {
    return std::max(kModelLanes, launch_.geometry.subgroup_size);
  }
  Lanes warp_at(std::size_t first) {
    return Lanes(threads_).subspan(first, std::min(warp_width(), threads_.size() - first));
  }
  void renew_budget();
  /// Gives one warp's lanes some turns. Returns whether any of them can still run.
  bool run_warp(Lanes warp);
  /// These give each runnable lane one turn, and return whether any is still runnable.
  bool step_threads(Lanes warp);
  bool step_rows(Lanes warp);
  void step(ThreadState& thread);
  /// For a thread that has hung or trapped.
  [[gnu::cold]] void report_stop(const ThreadState& thread);
  /// Lets everyone past the barrier. Returns false once all threads have finished, or cannot.
  bool release_barrier();
  void report_divergence(const ThreadState& first);

  /// Runs the group from its start for as long as its threads stay in step. Returns whether it has
  /// ended.
  bool run_group_in_step();
  /// A turn ends where the lanes let others run, as in a spin.
  void run_warp_in_step(Lanes warp, std::uint32_t phase, int turns);
  /// For a warp whose lanes are all at one warp operation. Returns false unless all take part in it
  /// together.
  bool serve_whole_warp(Lanes warp);
  void run_phase(Lanes lanes, std::uint32_t phase);
  void collect_requests(Lanes lanes);
  [[nodiscard]] Requests& requests_of(std::size_t thread) const;

  /// Carries out a warp operation whose lanes have all arrived. Returns whether there was one.
  bool resolve(Lanes subgroup);
  [[nodiscard]] std::uint64_t masked_lanes(Lanes subgroup, const ThreadState& caller);
  [[nodiscard]] std::uint64_t converged_lanes(Lanes subgroup) const;
  [[nodiscard]] bool is_earlier(const ThreadState& first, const ThreadState& second) const;
  void shuffle(Lanes subgroup, std::uint64_t active);
  [[nodiscard]] Finding stuck_at_mask(const ThreadState& caller) const;

  [[nodiscard]] bool waits_at(const ThreadState& thread, inspect::Site::Kind kind) const {
    return thread.wait < kRunnable && kinds_[thread.wait] == kind;
  }
  [[nodiscard]] inspect::Waiter waiter(const ThreadState& thread) const;

  GroupState state_;
  const BoundLaunch& launch_;
  const Program& program_;
  inspect::Narrator narrator_;
  std::uint64_t max_steps_ = 0;
  bool allows_for_progress_ = false;
  std::vector<ThreadState> threads_;
  /// Each site's kind, close together for the scheduler's inner loops.
  std::vector<inspect::Site::Kind> kinds_;
  /// By site: whether a thread that stops there has made progress.
  std::vector<std::uint8_t> is_milestone_;
  std::vector<std::uint64_t> slots_;
  Mapping shared_;
  Mapping shared_is_set_;
  Mapping privates_;
  /// The coroutines' frames, or what loops keep. It may be larger than this launch needs.
  Mapping frames_;
  std::size_t frames_bytes_ = 0;
  Printer printer_;
  bool heeds_grid_barriers_ = false;
  std::map<std::uint64_t, Paused> paused_;
  std::uint64_t group_ = 0;
  std::optional<Finding> fatal_;
};

}  // namespace lockstep::emulator
