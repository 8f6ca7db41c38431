#pragma once

#include <memory>

#include "compute/kernel.hpp"
#include "emulator/abi.hpp"
#include "model/listing.hpp"
#include "spirv/interface.hpp"
#include "trace/watchlist.hpp"

namespace lockstep::emulator {

struct CompileOptions {
  bool inspect = false;
  /// Prefer a short compile to fast code.
  bool quick = false;
  /// Optimise as a GPU's compiler would, and report to the virtual GPU's recorder.
  bool model = false;
  /// With `inspect`: also report to the tracer.
  bool trace = false;
  /// With `inspect`: nobody will hear of races, so give the results of a plain run.
  bool forgives_races = false;

  [[nodiscard]] bool is_watched() const { return inspect || model; }
  auto operator<=>(const CompileOptions&) const = default;
};

/// A pointer inside a struct that is passed by value.
struct HeldPointer {
  std::size_t parameter = 0;
  std::size_t offset = 0;
  /// Such as "matrix.elements".
  std::string name;
  std::size_t element_bytes = 1;
};

/// A kernel as machine code for this processor.
struct Program {
  /// The first variables are the parameters, one for one.
  inspect::KernelModel model;
  /// Only if it is compiled for the model.
  model::Listing listing;
  /// Has points only if it is compiled for a trace.
  trace::Watchlist watchlist;
  void (*entry)(ThreadState*) = nullptr;
  Schedule schedule = Schedule::threads;
  bool has_warp_operations = false;
  /// The sites at which a thread waits for every group.
  std::vector<inspect::SiteId> grid_barriers;
  /// Where dynamic shared memory starts.
  std::size_t static_shared_bytes = 0;
  std::size_t private_bytes = 0;
  /// For each thread, in GroupState::kept.
  std::size_t kept_bytes = 0;
  /// The address of each variable that the code itself holds, such as a __constant__ table.
  std::map<inspect::VariableId, std::byte*> own_variables;
  std::vector<HeldPointer> held_pointers;
  /// Keeps the code alive.
  std::shared_ptr<void> jit;

  [[nodiscard]] bool runs_in_loops() const {
    return schedule == Schedule::groups || schedule == Schedule::rows;
  }
};

struct ClangOutput {
  std::string bitcode;
  std::vector<Finding> warnings;
};

/// A kernel's source, compiled on demand for each purpose, and each group size that changes its
/// code.
class Compilation {
 public:
  /// Throws KernelError if the source does not compile, or has what the emulator cannot follow.
  Compilation(Backend backend, KernelSource source, CompileOptions options);

  [[nodiscard]] const Signature& signature() const { return signature_; }
  /// Only a shader has one.
  [[nodiscard]] const std::optional<spirv::Interface>& interface() const { return interface_; }
  const Program& program(const Extent& group_size, const CompileOptions& options);

 private:
  Backend backend_;
  KernelSource source_;
  ClangOutput compiled_;
  Signature signature_;
  std::unique_ptr<spirv::Module> shader_;
  std::optional<spirv::Interface> interface_;
  /// Also by the values of the specialisation constants.
  std::map<std::pair<CompileOptions, std::map<std::uint32_t, std::uint64_t>>, Program> programs_;
};

}  // namespace lockstep::emulator
