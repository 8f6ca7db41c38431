#include "cudart/runtime/kernels.hpp"

#include <algorithm>

#include "host/build/build.hpp"
#include "support/errors.hpp"

namespace lockstep::cudart {
namespace {

constexpr std::size_t kMaxImageBytes = std::size_t{1} << 30;

}  // namespace

void Kernels::place_variables(AddressSpace& memory) {
  File& file = files_[present_];
  const emulator::Image& image =
      file.image.emplace(read_bytes(device_code_of(executable_path(), present_), kMaxImageBytes));
  for (const emulator::Image::Symbol& symbol : image.symbols()) {
    const std::string name = unmangled(symbol.name);
    const auto shadow = file.shadows.find(symbol.name);
    Allocation* home = nullptr;
    if (shadow != file.shadows.end()) {
      // A managed variable lives where the host code already looks for it.
      Allocation& handle = memory.add_foreign(
          symbol.is_managed ? Allocation::Kind::managed : Allocation::Kind::shadow, shadow->second,
          symbol.bytes, {});
      handle.symbol = name;
      if (symbol.is_managed) home = &handle;
    }
    if (home == nullptr) home = memory.allocate(Allocation::Kind::device, symbol.bytes, {}, false);
    if (home == nullptr)
      throw MachineError("there is no room for the device variable " + name + '.');
    home->symbol = name;
    std::ranges::copy(symbol.initial, home->begin);
    file.addresses[symbol.name] = home->begin;
  }
}

Kernels::Entry* Kernels::find(const void* stub) {
  const auto found = entries_.find(stub);
  return found == entries_.end() ? nullptr : &found->second;
}

std::byte* Kernels::variable_named_by(const void* shadow) const {
  for (const auto& [number, file] : files_) {
    for (const auto& [symbol, address] : file.shadows) {
      if (address == shadow && file.addresses.contains(symbol)) return file.addresses.at(symbol);
    }
  }
  return nullptr;
}

emulator::Image::Kernel& Kernels::compiled(Entry& entry, const emulator::CompileOptions& options) {
  const File& file = files_[entry.file];
  if (!file.image)
    throw MachineError("a kernel was launched before the program had registered its device code.");
  if (!entry.compiled.contains(options))
    entry.compiled.emplace(options, file.image->compile(entry.symbol, file.addresses, options));
  return entry.compiled.at(options);
}

}  // namespace lockstep::cudart
