#pragma once

#include "emulator/program.hpp"

namespace lockstep::emulator {

/// The device side of a whole CUDA program: kernels, and variables that they all share.
class Image {
 public:
  /// A `__device__`, `__constant__` or `__managed__` variable.
  struct Symbol {
    /// As the linker knows it.
    std::string name;
    std::size_t bytes = 0;
    bool is_managed = false;
    /// Empty if it starts as zeros.
    std::vector<std::byte> initial;
  };
  struct Kernel {
    Signature signature;
    Program program;
  };

  /// `bitcode` comes from clang's device pass.
  explicit Image(std::string bitcode) : bitcode_(std::move(bitcode)) {}

  [[nodiscard]] bool has_function(const std::string& name) const;
  /// The name of the function or variable whose address `pointer` starts with.
  [[nodiscard]] std::string target_of(const std::string& pointer) const;
  /// Throws KernelError if a variable starts with a value that the emulator cannot make.
  [[nodiscard]] std::vector<Symbol> symbols() const;
  /// `addresses` says where each symbol lives. Throws KernelError for what cannot be followed.
  [[nodiscard]] Kernel compile(const std::string& name,
                               const std::map<std::string, std::byte*>& addresses,
                               const CompileOptions& options) const;

 private:
  std::string bitcode_;
};

/// Compiles a file of CUDA kernels to what an Image takes. Throws KernelError.
std::string compile_image(const KernelSource& source);

/// The user's line that an instruction of a host program comes from, and then the calls that it was
/// inlined through. `offset` counts from where the executable is loaded.
std::vector<Place> places_in_executable(const std::string& executable, std::uintptr_t offset);

}  // namespace lockstep::emulator
