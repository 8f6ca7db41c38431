#pragma once

#include "cudart/runtime/address_space.hpp"
#include "emulator/image.hpp"

namespace lockstep::cudart {

/// The program's kernels, which are compiled when first launched, and its device variables.
class Kernels {
 public:
  struct Entry {
    std::string symbol;
    std::size_t file = 0;
    /// Set by cudaFuncSetAttribute.
    std::optional<std::size_t> max_dynamic_shared_bytes;
    bool was_launched = false;
    std::map<emulator::CompileOptions, emulator::Image::Kernel> compiled;
  };

  /// Each source file registers its kernels and variables in turn. Two may use the same names.
  void begin_file(std::size_t number) { present_ = number; }
  /// The host names a kernel by the address of its stub, and a variable by that of its shadow.
  void add_kernel(const void* stub, const char* symbol) { entries_[stub] = {symbol, present_}; }
  void add_variable(void* shadow, const char* symbol) {
    files_[present_].shadows[symbol] = static_cast<std::byte*>(shadow);
  }
  /// Gives each of the file's variables its memory and first value, once they have all been added.
  void place_variables(AddressSpace& memory);

  /// Null if it is no kernel.
  Entry* find(const void* stub);
  /// Where the variable is that the host knows by this address; null if there is none.
  [[nodiscard]] std::byte* variable_named_by(const void* shadow) const;
  /// Throws KernelError if the emulator cannot follow the kernel.
  emulator::Image::Kernel& compiled(Entry& entry, const emulator::CompileOptions& options);

 private:
  struct File {
    std::optional<emulator::Image> image;
    /// By symbol.
    std::map<std::string, std::byte*> shadows;
    std::map<std::string, std::byte*> addresses;
  };

  std::map<std::size_t, File> files_;
  std::size_t present_ = 0;
  std::map<const void*, Entry> entries_;
};

}  // namespace lockstep::cudart
