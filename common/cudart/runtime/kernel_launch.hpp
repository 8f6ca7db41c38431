#pragma once

#include <set>

#include "cudart/runtime/device_heap.hpp"
#include "emulator/launch.hpp"

namespace lockstep::cudart {

/// One launch with a copy of its arguments, from the moment it is issued until it has run.
class KernelLaunch : private inspect::Surroundings {
 public:
  /// `arguments` is as for cudaLaunchKernel.
  KernelLaunch(Runtime& runtime, Kernels::Entry& entry, const inspect::Geometry& geometry,
               std::size_t shared_bytes, void** arguments, bool is_cooperative);

  /// The pointers among the arguments, those inside structs too, and the variables that it names.
  [[nodiscard]] std::vector<const std::byte*> pointers() const;
  /// What the arguments let it use, for the trace.
  [[nodiscard]] std::vector<record::Access> accesses() const;
  /// The same, as addresses.
  [[nodiscard]] Footprint bounds() const;
  Outcome run(Work& work);

 private:
  /// A pointer argument lets a kernel use its allocation from there on.
  struct Reach {
    const std::byte* pointer;
    const Allocation* allocation;
    bool writes;
  };

  /// In order of address.
  [[nodiscard]] std::vector<Reach> reaches() const;
  [[nodiscard]] const std::byte* pointer_in(std::size_t parameter, std::size_t offset = 0) const;
  [[nodiscard]] bool is_out_of_reach(const Allocation& allocation) const;
  [[nodiscard]] bool is_forbidden(const std::byte* pointer) const;
  [[nodiscard]] emulator::BoundLaunch bind(emulator::Image::Kernel& kernel) const;
  void require_inspectable(const Work& work) const;
  Inspection run_inspected(const Work& work, std::FILE* output);
  void estimate(const Work& work, emulator::Estimator& estimator);

  std::optional<inspect::Binding> adopt(const std::byte* pointer,
                                        std::size_t element_bytes) override;
  [[nodiscard]] inspect::Storage storage_around(const std::byte* pointer) const override;
  std::optional<Finding> why_unreachable(const std::byte* pointer) override;
  [[nodiscard]] bool has_seen_enough() const override { return has_used_forbidden_; }
  [[nodiscard]] bool wants_uses(const std::byte* storage) const override;
  void note_use(const std::byte* storage, Operation how,
                const std::vector<inspect::Stretch>& stretches) override;

  Runtime* runtime_;
  Kernels::Entry* entry_;
  /// As the program's settings compile it.
  emulator::Image::Kernel* kernel_;
  inspect::Geometry geometry_;
  std::size_t shared_bytes_;
  bool is_cooperative_;
  int device_ = present_device;
  std::vector<std::vector<std::byte>> arguments_;

  // While it runs under the inspector.
  inspect::KernelModel* model_ = nullptr;
  Footprint* footprint_ = nullptr;
  std::set<const std::byte*> adopted_;
  bool has_used_forbidden_ = false;
};

}  // namespace lockstep::cudart
