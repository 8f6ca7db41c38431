// The tracer writes down what one group does, while the inspector judges the whole launch.
//
// The idea. It is the inspector's own sink with a notebook added, so a trace has the findings of
// `inspect`, and an access that is out of bounds is as harmless. Traced code calls on_point()
// before each access, assignment, branch and barrier (watchlist.hpp). A hook comes before its
// store, so the value that was written is fetched when the next hook is called.
//
// The invariant. An event's sources are earlier events of the same thread: the reads that were made
// for this very value, and the latest assignment to each variable in its expression.
//
// An example: `v = x[i]; y[i] = i < n ? v + z[i] : 0;`. The write to `y` has the assignment to `v`
// as a source, which in turn has the read of `x`. It has the read of `z` only in a thread that made
// it.
#pragma once

#include <unordered_map>

#include "inspect/analyser.hpp"
#include "trace/cell_table.hpp"
#include "trace/lockstep_order.hpp"

namespace lockstep::trace {

class Tracer final : public inspect::Analyser {
 public:
  /// `subject` says which group and thread to record, and is the start of the result.
  Tracer(const inspect::KernelModel& model, const Watchlist& watchlist,
         const inspect::Geometry& geometry, const inspect::LaunchMemory& memory, Trace subject,
         Request::Keep keep);

  void begin_group(std::uint32_t group) override;
  void switch_to(std::uint32_t local) override;
  std::byte* on_access(inspect::SiteId id, inspect::DerivedPointer pointer, std::uint64_t stamp,
                       inspect::Transfer& transfer) override;
  void on_barrier(std::uint32_t reach) override;
  void on_declaration(inspect::SiteId id) override;
  void on_unset_use(inspect::SiteId id, inspect::Origin origin) override;
  void on_point(std::uint32_t id, const Trips& trips, const inspect::Transfer& transfer);

  /// Whether the inspector has found an error so far.
  [[nodiscard]] bool has_found_error() const { return has_error(log().findings()); }
  /// Call once, at the end, in place of finish().
  Trace finish_trace(const std::optional<Finding>& fatal);

 private:
  /// Events that follow each other, such as the lanes of a vector.
  struct Span {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
  };
  /// A write whose value is not yet in memory.
  struct Unsettled {
    std::uint32_t event = 0;
    const std::byte* address = nullptr;
  };

  [[nodiscard]] const Point& point() const { return watchlist_->points[point_]; }
  [[nodiscard]] bool keeps(Deed deed, Space space = Space::thread_private) const;
  [[nodiscard]] std::uint64_t of_this_thread(std::uint32_t id) const {
    return (std::uint64_t{id} << 16) | thread_;
  }
  [[nodiscard]] std::uint32_t event_count() const {
    return static_cast<std::uint32_t>(trace_.events.size());
  }

  Event& add_event(Deed deed, Number number = {}, std::uint32_t array = kNone);
  void add_access(inspect::SiteId id, inspect::DerivedPointer pointer, const std::byte* used,
                  bool was_reported);
  void add_assignment(const inspect::Transfer& transfer);
  void add_branch(const inspect::Transfer& transfer);
  /// Gives the events from `begin` on their sources, and makes them the point's latest.
  void link_from(std::uint32_t begin);
  void settle();

  const inspect::KernelModel* kernel_;
  const Watchlist* watchlist_;
  inspect::LaunchMemory memory_;
  Request::Keep keep_;
  Trace trace_;
  CellTable cells_;
  LockstepOrder lockstep_;

  bool is_recording_ = false;
  /// The inspector has reported the value that the next event is about to use.
  bool is_next_reported_ = false;
  std::uint32_t thread_ = 0;
  std::uint32_t point_ = 0;
  Trips trips_{};
  std::vector<Unsettled> unsettled_;
  std::map<std::tuple<std::uint32_t, Deed, Number, std::uint32_t>, std::uint32_t> actions_;
  /// What each thread did last at each point, and last gave each variable.
  std::unordered_map<std::uint64_t, Span> latest_;
  std::unordered_map<std::uint64_t, Span> assignments_;
  /// The barrier that threads are arriving at, and how often each has been passed.
  inspect::SiteId barrier_ = 0;
  std::map<inspect::SiteId, std::uint32_t> rounds_;
};

}  // namespace lockstep::trace
