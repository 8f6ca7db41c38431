#pragma once

#include "emulator/launch.hpp"
#include "host/inspection/reporter.hpp"

// Puts the launches of an OpenCL or Vulkan program before the inspector or the virtual GPU. Each
// runs on a copy of its buffers, and then on the real driver, whose results the program gets.

namespace lockstep::foreign {

/// Fills new memory, so that a Snapshot can tell which of its words nothing has written.
void poison(std::span<std::byte> memory);

/// A copy of some of a device's memory. It takes room only where it has been written.
class Snapshot : public Memory {
 public:
  /// If `was_poisoned`, each word of poison that is written here counts as unset.
  Snapshot(std::size_t bytes, bool was_poisoned);

  [[nodiscard]] const emulator::HostBuffer& buffer() const { return buffer_; }
  /// Keeps what is unset, unset.
  void copy_from(const Snapshot& source, std::size_t from, std::size_t to, std::size_t bytes);

 private:
  void upload(std::size_t offset, std::span<const std::byte> from) override;
  void download(std::size_t offset, std::span<std::byte> to) override;

  emulator::HostBuffer buffer_;
  bool was_poisoned_;
};

/// The first bytes, as the number that `parameter` is.
Scalar number_in(std::span<const std::byte> bytes, const Parameter& parameter);

struct ForeignLaunch {
  std::shared_ptr<emulator::Compilation> code;
  LaunchShape shape;
  /// Each Region is of a Snapshot, or has no memory and is a null pointer.
  std::vector<Argument> arguments;
  std::uint32_t subgroup_size = kModelLanes;
  std::uint32_t dimensions = 3;
  std::array<std::uint32_t, 3> global_offset{};
  /// Fills the snapshots. It is not called for a launch that is estimated like an earlier one.
  std::function<void()> load;
};

/// One for each API in a process. The caller keeps threads apart.
class LaunchExaminer {
 public:
  explicit LaunchExaminer(Backend backend);

  /// Otherwise launches are estimated.
  [[nodiscard]] bool inspects() const { return reporter_.settings().inspect; }
  cudart::Reporter& reporter() { return reporter_; }

  /// Compiles what `source` gives, once for each `key`. Throws KernelError, each time, if the
  /// emulator cannot follow it.
  std::shared_ptr<emulator::Compilation> compile(const std::string& key,
                                                 const std::function<KernelSource()>& source);
  /// Ends the program at an error, since the real driver might not survive it. Returns the launch's
  /// accesses, if it was inspected. Throws KernelError if it cannot be followed.
  std::vector<SiteCost> examine(const ForeignLaunch& launch);
  /// Runs it on its snapshots alone.
  void run(const ForeignLaunch& launch) const;

  /// Runs `work`, and reports what the emulator could not follow there. Returns whether all went
  /// well. No exception leaves it, as none may reach a C program.
  bool attempt(const std::function<void()>& work);

 private:
  [[nodiscard]] emulator::BoundLaunch bind(const ForeignLaunch& launch,
                                           const emulator::CompileOptions& options) const;
  void require_fit(const ForeignLaunch& launch) const;
  Inspection estimate(const ForeignLaunch& launch);

  Backend backend_;
  cudart::Reporter reporter_;
  std::map<std::string, std::shared_ptr<emulator::Compilation>> compiled_;
  std::map<std::string, KernelError> refused_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> nowhere_;
  Stopwatch since_save_;
};

/// Throws KernelError. `what` completes "the inspector cannot follow ...".
[[noreturn]] void cannot_follow(const Place& place, const std::string& what,
                                const std::string& cure);

}  // namespace lockstep::foreign
