#pragma once

#include "emulator/launch.hpp"

namespace lockstep::emulator {

/// Stands between a kernel and a sink while some groups of a launch are tried out. It fills lazy
/// buffers where they are touched, and can take back all that the groups wrote.
class Rehearsal : public inspect::EventSink {
 public:
  Rehearsal(const BoundLaunch& launch, const inspect::LaunchMemory& memory,
            inspect::EventSink& sink);
  Rehearsal(const Rehearsal&) = delete;
  Rehearsal& operator=(const Rehearsal&) = delete;
  ~Rehearsal() override { undo(); }

  void undo();

  void begin_group(std::uint32_t group) override;
  std::byte* on_access(inspect::SiteId id, inspect::DerivedPointer pointer, std::uint64_t stamp,
                       inspect::Transfer& transfer) override;
  void on_copy(inspect::SiteId read, inspect::SiteId write, inspect::DerivedPointer from,
               inspect::DerivedPointer to, std::uint64_t bytes, std::uint64_t stamp,
               inspect::Transfer& transfer) override;
  void on_fill(inspect::SiteId write, inspect::DerivedPointer to, std::byte value,
               std::uint64_t bytes, std::uint64_t stamp, inspect::Transfer& transfer) override;

  void switch_to(std::uint32_t local) override { sink_.switch_to(local); }
  void on_branch(inspect::SiteId id, std::uint64_t stamp, std::uint32_t direction) override {
    sink_.on_branch(id, stamp, direction);
  }
  [[nodiscard]] const inspect::OpenRequest* open_requests() const override {
    return sink_.open_requests();
  }
  void on_block(std::uint32_t block, std::uint64_t stamp, inspect::Transfer& transfer) override {
    sink_.on_block(block, stamp, transfer);
  }
  std::int64_t on_iteration(std::uint32_t loop, std::uint64_t stamp, std::uint32_t trips,
                            std::int64_t gap) override {
    return sink_.on_iteration(loop, stamp, trips, gap);
  }
  [[nodiscard]] bool allows_divergent_barriers() const override {
    return sink_.allows_divergent_barriers();
  }
  void on_barrier(std::uint32_t reach) override { sink_.on_barrier(reach); }
  void on_warp_barrier(std::uint32_t first_local, std::uint64_t lanes) override {
    sink_.on_warp_barrier(first_local, lanes);
  }
  void on_fence(std::uint32_t reach) override { sink_.on_fence(reach); }
  void on_declaration(inspect::SiteId id) override { sink_.on_declaration(id); }
  void on_unset_use(inspect::SiteId id, inspect::Origin origin) override {
    sink_.on_unset_use(id, origin);
  }
  void on_arithmetic(inspect::SiteId id, const inspect::Transfer& transfer) override {
    sink_.on_arithmetic(id, transfer);
  }
  std::uint64_t on_copy_start(inspect::SiteId id, std::uint64_t event,
                              std::uint64_t digest) override {
    return sink_.on_copy_start(id, event, digest);
  }
  void on_copy_end() override { sink_.on_copy_end(); }
  void on_copy_wait(std::uint64_t event) override { sink_.on_copy_wait(event); }
  inspect::Origin on_undefined_shuffle(inspect::SiteId id, std::uint32_t local,
                                       std::uint32_t source_lane) override {
    return sink_.on_undefined_shuffle(id, local, source_lane);
  }

 private:
  struct Site {
    std::uint32_t bytes = 0;
    /// Shared and private memory start afresh with each group, and need no undoing.
    bool is_lasting = false;
    bool writes = false;
  };

  void touch(const std::byte* address, std::size_t bytes);
  void keep(std::byte* address, std::size_t bytes);
  /// Keeps the part of a copy's target that is inside a buffer.
  void keep_inside(std::byte* address, std::size_t bytes);

  const BoundLaunch& launch_;
  inspect::EventSink& sink_;
  std::vector<Site> sites_;
  std::vector<inspect::Binding> bindings_;
  /// The places that were written, in order, and what they held before.
  std::vector<std::span<std::byte>> written_;
  std::vector<std::byte> overwritten_;
  std::size_t pages_ = 0;
};

}  // namespace lockstep::emulator
