#pragma once

#include <set>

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
    /// Also by device, since each has its own variables.
    std::map<std::pair<emulator::CompileOptions, int>, emulator::Image::Kernel> compiled;
  };

  explicit Kernels(AddressSpace& memory) : memory_(&memory) {}

  /// Each source file registers its kernels and variables in turn. Two may use the same names.
  void begin_file(std::size_t number) { present_ = number; }
  /// The host names a kernel by the address of its stub, and a variable by that of its shadow.
  void add_kernel(const void* stub, const char* symbol) { entries_[stub] = {symbol, present_}; }
  void add_variable(void* shadow, const char* symbol) {
    files_[present_].shadows[symbol] = static_cast<std::byte*>(shadow);
  }
  /// Gives each of the file's variables its memory and first value, once they have all been added.
  void end_file();

  /// Adds device code that was compiled at run time, and returns its number as a file.
  std::size_t add_module(std::string bitcode);
  /// What stands for the stub of one of its kernels; null if it has no such kernel.
  const void* kernel_in(std::size_t module, const std::string& symbol);
  /// Null if it has no such variable.
  std::byte* variable_in(std::size_t module, const std::string& symbol);
  [[nodiscard]] bool has_file(std::size_t number) const { return files_.contains(number); }

  /// Null if it is no kernel.
  Entry* find(const void* stub);
  /// Where the variable is that the host knows by this address; null if there is none.
  std::byte* variable_named_by(const void* shadow);
  /// Throws KernelError if the emulator cannot follow the kernel.
  emulator::Image::Kernel& compiled(Entry& entry, const emulator::CompileOptions& options,
                                    int device = present_device);

 private:
  struct File {
    std::optional<emulator::Image> image;
    /// By symbol.
    std::map<std::string, std::byte*> shadows;
    /// By device.
    std::map<int, std::map<std::string, std::byte*>> addresses;
    std::set<std::string> loaded_kernels;
  };

  /// A device gets its variables when it first needs them.
  const std::map<std::string, std::byte*>& variables_of(File& file, int device);

  AddressSpace* memory_;
  std::map<std::size_t, File> files_;
  std::size_t present_ = 0;
  std::map<const void*, Entry> entries_;
};

}  // namespace lockstep::cudart
