#pragma once

#include <string>
#include <vector>

#include "findings/finding.hpp"
#include "support/files.hpp"

namespace lockstep::cudart {

enum class Target : std::uint8_t {
  /// clang and our runtime: needs neither a GPU nor the toolkit.
  emulator,
  /// nvcc and NVIDIA's runtime, for the GPU in this machine.
  gpu,
};

/// A watched program has one flag for each 2 to the power of this many bytes of its addresses.
inline constexpr unsigned kWatchScale = 16;

struct BuildRequest {
  fs::path source;
  std::vector<fs::path> include_folders;
  /// NAME or NAME=VALUE.
  std::vector<std::string> defines;
  Target target = Target::emulator;
  /// On the emulator, checks each load and store of the host code. Without it, only the
  /// API calls are checked.
  bool watch_host = true;
  /// Has watched host code vectorised, so that a finding there may name a wider access.
  bool optimise_host = false;
  double timeout_seconds = 60;
  /// The program's other .cu, .cpp and .c files.
  std::vector<fs::path> more_sources;

  [[nodiscard]] std::vector<fs::path> sources() const {
    std::vector<fs::path> all = more_sources;
    all.insert(all.begin(), source);
    return all;
  }
};

/// Whether a source file defines `main`, and so is a program and not only kernels.
bool is_whole_program(std::string_view text);

/// Where nvcc is; empty if it is not installed.
fs::path find_nvcc();

/// Throws Unavailable if `compiler` cannot build even an empty C++ program on this machine.
void require_host_toolchain(const std::string& compiler);

/// The file in which an executable for the emulator finds the kernels of one source file.
inline fs::path device_code_of(fs::path executable, std::size_t source) {
  return executable += '.' + std::to_string(source) + ".bc";
}

/// Compiles a CUDA program, and returns the executable, which needs the other files
/// that this leaves in `folder`. Throws KernelError if the program is at fault, and Unavailable if
/// a compiler is missing.
fs::path build_program(const BuildRequest& request, const fs::path& folder);

/// The compiler's useful warnings about an executable that was built for the emulator.
std::vector<Finding> build_warnings(const fs::path& executable);

}  // namespace lockstep::cudart
