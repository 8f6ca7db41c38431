#pragma once

// Turns what single threads do into what warps do.
//
// The idea. The emulator runs a warp's lanes one after another, and each reports the blocks that it
// enters. The first lane lays down a list of visits. A later lane follows that list, and where it
// goes another way, its visits are put in just after the last that it shared.
//
// The invariant. A warp's list holds each pair of a block and a stamp once, in an order that agrees
// with every lane's own.
//
// An example: `a; if (lane < 8) b; else c; d;`. Lane 0 leaves a, b, d. Lane 8 shares a, puts in c
// and finds d, which gives a, c, b, d: the warp runs both sides, as a GPU's does.
//
// A counted loop is cut short by moving its counters on to the last iterations but two. The
// iterations that did run then stand for all of them.

#include <functional>
#include <map>
#include <span>
#include <unordered_map>

#include "inspect/event_sink.hpp"
#include "model/request.hpp"

namespace lockstep::model {

class Recorder : public inspect::EventSink {
 public:
  /// Gives the allocation around an address that is in none of the bindings; empty if there is
  /// none.
  using Finder = std::function<std::span<const std::byte>(const std::byte*)>;

  Recorder(const inspect::KernelModel& kernel, const Listing& listing,
           const inspect::Geometry& geometry, inspect::LaunchMemory memory, Finder find);

  /// For the groups that run from now on.
  void cut_loops_after(std::uint32_t trips) { cut_after_ = trips; }
  /// Whether the last group did more than can be kept, and was stopped.
  [[nodiscard]] bool has_overflowed() const;
  /// What the last group did.
  GroupTrace take_trace();

  void begin_group(std::uint32_t group) override;
  void switch_to(std::uint32_t local) override;
  void on_block(std::uint32_t block, std::uint64_t stamp, inspect::Transfer& transfer) override;
  std::int64_t on_iteration(std::uint32_t loop, std::uint64_t stamp, std::uint32_t trips,
                            std::int64_t gap) override;
  std::byte* on_access(inspect::SiteId id, inspect::DerivedPointer pointer, std::uint64_t stamp,
                       inspect::Transfer& transfer) override;
  [[nodiscard]] bool allows_divergent_barriers() const override { return true; }

 private:
  struct Entry {
    std::uint64_t stamp = 0;
    std::uint32_t block = kNone;
    std::uint32_t next = kNone;
    std::uint32_t first_slot = 0;
    std::uint32_t lanes = 0;
  };
  struct Warp {
    /// The last entry that is in `index`, which is filled only once a lane strays.
    std::size_t indexed = 0;
    std::vector<std::uint32_t> entries;
    std::unordered_map<std::uint64_t, std::uint32_t> index;
    std::uint32_t first_lane = kNone;
  };
  struct SiteState {
    /// Among the accesses of its block.
    std::uint32_t slot = kNone;
    std::uint32_t bytes = 0;
    /// The memory that it used last.
    std::span<const std::byte> known;
  };
  struct Area {
    std::span<const std::byte> bytes;
    Space space = Space::global;
  };

  std::uint32_t find_or_insert(std::uint32_t block, std::uint64_t stamp);
  [[nodiscard]] Area area_around(const std::byte* address) const;
  void add_requests(const Entry& entry, GroupTrace& trace);
  std::vector<Visit> visits_of(std::uint32_t warp, GroupTrace& trace);

  const Listing* listing_;
  std::vector<Area> areas_;
  inspect::PrivateMemory privates_;
  Finder find_;
  std::vector<SiteState> sites_;
  /// By block.
  std::vector<std::vector<std::uint32_t>> accesses_;
  std::uint32_t cut_after_ = 0;

  std::uint32_t group_ = 0;
  std::uint32_t local_ = 0;
  std::uint64_t events_ = 0;
  /// Entry w is the head of warp w's list.
  std::vector<Entry> entries_;
  std::vector<Warp> warps_;
  std::vector<Addresses> slots_;
  /// By thread: the entry that it is at.
  std::vector<std::uint32_t> cursors_;
  /// By thread and loop: the distance to the loop's end one iteration ago.
  std::vector<std::int64_t> gaps_;
  /// By warp, loop and the stamp of its first iteration: all iterations, over those that ran.
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint64_t>, float> cuts_;
  /// Takes the accesses that are out of bounds.
  alignas(
      inspect::Transfer::kMaxBytes) std::array<std::byte, inspect::Transfer::kMaxBytes> nowhere_{};
};

}  // namespace lockstep::model
