#pragma once

#include <cstdio>
#include <functional>

#include "compute/batch.hpp"
#include "emulator/program.hpp"
#include "support/mapping.hpp"

namespace lockstep::emulator {

/// Among an OpenCL kernel's options: it heeds BoundLaunch::global_offset.
inline constexpr const char* kGlobalOffsetOption = "-DLOCKSTEP_GLOBAL_OFFSET";

/// A buffer's bytes and, when inspecting, a flag for each that says whether it has been written.
class HostBuffer {
 public:
  HostBuffer(std::size_t bytes, bool inspect);

  [[nodiscard]] inspect::Storage storage() const {
    return {data_.data(), bytes_, is_set_.as<std::uint8_t>()};
  }
  void mark(std::size_t offset, std::size_t bytes, bool is_set) const;

  /// From now on, each page holds the pattern once it has been through touch().
  void fill_lazily(const Pattern& pattern);
  [[nodiscard]] bool is_lazy() const { return !is_filled_.empty(); }
  /// Returns how many pages it had to fill.
  std::size_t touch(std::size_t offset, std::size_t bytes) const;
  /// Makes it all zeros, which are set or unset, and take no memory until they are touched.
  void clear(bool is_set);
  /// Gives back the pages of a lazy buffer, with whatever has been written there.
  void forget_pages() const;

 private:
  std::size_t bytes_;
  Mapping data_;
  Mapping is_set_;
  Pattern pattern_;
  mutable std::vector<bool> is_filled_;
};

/// A launch with everything looked up, so that another thread can run it.
struct BoundLaunch {
  BoundLaunch(Compilation& compilation, const CompileOptions& options, const Launch& launch,
              const HostBuffer& (*buffer_of)(const Region&), std::uint32_t subgroup_size);

  /// For a caller that fills in the slots, and the bindings of the parameters.
  BoundLaunch(const Program& code, std::size_t parameters, const inspect::Geometry& threads,
              std::size_t extern_bytes);

  /// Keeps a copy of a struct, and gives its address.
  std::byte* keep(std::span<const std::byte> bytes);

  const Program* program;
  inspect::Geometry geometry;
  std::uint32_t dimensions;
  /// GroupState::arguments. The entries in `shared_slots` are offsets into shared memory.
  std::vector<std::uint64_t> slots;
  std::vector<std::size_t> shared_slots;
  /// By variable. Those in shared memory have no storage yet.
  std::vector<inspect::Binding> bindings;
  std::size_t shared_bytes;
  /// Structs and push constants, which slots point to.
  std::vector<Mapping> values;
  std::vector<const HostBuffer*> lazy_buffers;
  /// Set only for a whole program's launches.
  inspect::Surroundings* surroundings = nullptr;
  /// Where printf writes.
  std::FILE* output = stdout;
  /// OpenCL's. It counts only in a kernel that is compiled with kGlobalOffsetOption.
  std::array<std::uint32_t, 3> global_offset{};
  /// For a whole program: allocates `bytes`, or else frees a block. Any core may call it.
  std::function<void*(std::size_t bytes, void* freed)> heap;
  /// Whether its groups may wait for each other.
  bool is_cooperative = true;
  /// The inspector starts afresh after a barrier of the whole grid, and calls this first.
  std::function<void()> before_next_phase;

 private:
  void bind_variables(std::size_t parameters, std::size_t extern_bytes);
};

/// Runs the groups on all cores. Throws KernelError if the kernel traps or can go no further.
void run_launch(const BoundLaunch& launch);

/// Runs the groups one after another under the analyser.
Inspection inspect_launch(const BoundLaunch& launch, std::uint64_t max_steps);

/// Tries the first groups and the last under the analyser, and takes back what they wrote. Gives
/// only findings.
Inspection inspect_sample(BoundLaunch launch);

}  // namespace lockstep::emulator
