#pragma once

#include <map>

#include "findings/language.hpp"
#include "host/record/entries.hpp"
#include "host/run/libraries.hpp"
#include "host/run/mpi.hpp"
#include "support/files.hpp"
#include "support/job.hpp"

namespace lockstep::programs {

enum class Flavour : std::uint8_t {
  quick_to_build,
  quick_to_run,
  /// CUDA by nvcc, whose calls are not observed.
  for_nvidia,
};

/// A learner's host program, compiled in a temporary folder.
///
/// Beside each NAME.comp and NAME.cl, the program may include NAME.spv.inc and NAME.cl.inc, which
/// list the shader's words and the kernel's bytes.
class Executable {
 public:
  /// Throws KernelError if the program is at fault, and Unavailable if a tool is missing.
  Executable(Backend backend, const fs::path& folder, Flavour flavour, double timeout_seconds,
             const Needs& needs = {});

  [[nodiscard]] Backend backend() const { return backend_; }
  [[nodiscard]] Flavour flavour() const { return flavour_; }
  [[nodiscard]] const fs::path& file() const { return file_; }
  [[nodiscard]] const fs::path& build_folder() const { return scratch_.path(); }
  [[nodiscard]] const fs::path& source() const { return source_; }
  /// Null unless it was built for MPI.
  [[nodiscard]] const OpenMpi* mpi() const { return mpi_ ? &*mpi_ : nullptr; }
  /// NAME.spv and NAME.cl, by name, for a program that loads its kernels when it runs.
  [[nodiscard]] const std::map<std::string, std::string>& kernel_files() const { return kernels_; }

  /// The compiler's, for CUDA on the emulator.
  [[nodiscard]] const std::vector<Finding>& warnings() const { return warnings_; }

  /// The lines of the source that led to a call, innermost first.
  [[nodiscard]] std::vector<Place> locate(const record::Origin& origin) const;
  /// Where a line of an OpenCL kernel stands, in a string or in a file of its own.
  [[nodiscard]] Place find_line(std::string_view text) const;

 private:
  void add_kernel(const fs::path& file);
  void compile(const std::string& text);

  Backend backend_;
  Flavour flavour_;
  double timeout_seconds_;
  fs::path source_;
  std::optional<OpenMpi> mpi_;
  std::vector<fs::path> include_folders_;
  std::vector<std::string> link_options_;
  ScratchFolder scratch_;
  fs::path file_ = scratch_.path() / "program";
  std::map<std::string, std::string> kernels_;
  std::vector<Finding> warnings_;
};

/// The program's own file in `folder`, and then the kernel files of its language.
std::vector<fs::path> program_files(Backend backend, const fs::path& folder);

}  // namespace lockstep::programs
