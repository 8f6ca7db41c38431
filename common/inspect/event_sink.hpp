#pragma once

#include "inspect/surroundings.hpp"

namespace lockstep::inspect {

/// The private memory of all the threads of a group, one after another.
struct PrivateMemory {
  std::byte* begin = nullptr;
  std::size_t bytes_each = 0;
};

/// Where a launch's variables are while it runs.
struct LaunchMemory {
  /// An entry for each of the model's variables.
  std::vector<Binding> bindings;
  PrivateMemory privates;
};

/// An address, and the pointer that it was computed from.
struct DerivedPointer {
  std::byte* address = nullptr;
  const std::byte* base = nullptr;
};

/// Is told all that the threads of a watched launch do. Groups run one after another, and within a
/// group one thread runs at a time, so the events are in one order, which is the same in every run.
///
/// A `stamp` stands for the iteration of every loop around the site. The lanes of a warp that come
/// to one site with one stamp would be there together on a GPU.
class EventSink {
 public:
  virtual ~EventSink() = default;

  virtual void begin_group(std::uint32_t group) = 0;
  /// Later events come from this thread of the group.
  virtual void switch_to(std::uint32_t local) = 0;

  /// Comes before each load, store and atomic. Returns the address for the kernel to use, so that a
  /// sink can turn an access that is out of bounds to harmless memory.
  virtual std::byte* on_access(SiteId id, DerivedPointer pointer, std::uint64_t stamp,
                               Transfer& transfer) = 0;
  /// A memcpy, which the sink carries out, in pieces of the sites' size. A source without a base is
  /// the kernel's own constant data.
  virtual void on_copy(SiteId /*read*/, SiteId /*write*/, DerivedPointer /*from*/,
                       DerivedPointer /*to*/, std::uint64_t /*bytes*/, std::uint64_t /*stamp*/,
                       Transfer& /*transfer*/) {}
  /// A memset, in the same way. Code that is compiled for the model has neither.
  virtual void on_fill(SiteId /*write*/, DerivedPointer /*to*/, std::byte /*value*/,
                       std::uint64_t /*bytes*/, std::uint64_t /*stamp*/, Transfer& /*transfer*/) {}

  virtual void on_branch(SiteId /*id*/, std::uint64_t /*stamp*/, std::uint32_t /*direction*/) {}
  /// A table by site, in which the kernel may note a branch itself and not call on_branch().
  [[nodiscard]] virtual const OpenRequest* open_requests() const { return nullptr; }

  /// Only in code that is compiled for the model: the thread enters a block of the listing.
  virtual void on_block(std::uint32_t /*block*/, std::uint64_t /*stamp*/, Transfer& /*transfer*/) {}
  /// Likewise: an iteration of a counted loop ends, with `gap` between the two sides of the loop's
  /// test. Returns how many iterations to leave out.
  virtual std::int64_t on_iteration(std::uint32_t /*loop*/, std::uint64_t /*stamp*/,
                                    std::uint32_t /*trips*/, std::int64_t /*gap*/) {
    return 0;
  }

  /// Whether a barrier opens, as a GPU's does, when the threads are not all at the same one.
  [[nodiscard]] virtual bool allows_divergent_barriers() const { return false; }
  /// All the group's threads pass a barrier. `reach` holds bits of Reach.
  virtual void on_barrier(std::uint32_t /*reach*/) {}
  virtual void on_warp_barrier(std::uint32_t /*first_local*/, std::uint64_t /*lanes*/) {}
  virtual void on_fence(std::uint32_t /*reach*/) {}

  /// A local variable that lives in memory comes into being.
  virtual void on_declaration(SiteId /*id*/) {}
  /// The thread computes with a value that was never set.
  virtual void on_unset_use(SiteId /*id*/, Origin /*origin*/) {}
  /// An operation has gone wrong in some lane of its vectors, or has met a NaN or an infinity.
  virtual void on_arithmetic(SiteId /*id*/, const Transfer& /*transfer*/) {}
  /// The thread's accesses, up to on_copy_end(), are its share of an async copy, whose arguments
  /// `digest` stands for. Returns the copy's event, which is `event` unless that is 0.
  virtual std::uint64_t on_copy_start(SiteId /*id*/, std::uint64_t event,
                                      std::uint64_t /*digest*/) {
    return event;
  }
  virtual void on_copy_end() {}
  /// The thread is about to wait, at a barrier, for the async copies that have this event.
  virtual void on_copy_wait(std::uint64_t /*event*/) {}
  /// A shuffle by `local` reads a lane that takes no part. Returns the origin of what it gets.
  virtual Origin on_undefined_shuffle(SiteId /*id*/, std::uint32_t /*local*/,
                                      std::uint32_t /*source_lane*/) {
    return 0;
  }
};

}  // namespace lockstep::inspect
