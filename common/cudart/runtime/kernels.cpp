#include "cudart/runtime/kernels.hpp"

#include <algorithm>

#include "host/build/build.hpp"
#include "support/errors.hpp"

namespace lockstep::cudart {
namespace {

constexpr std::size_t kMaxImageBytes = std::size_t{1} << 30;

}  // namespace

void Kernels::place_variables(AddressSpace& memory) {
  image_.emplace(read_bytes(device_code_of(executable_path()), kMaxImageBytes));
  for (const emulator::Image::Symbol& symbol : image_->symbols()) {
    const std::string name = unmangled(symbol.name);
    const auto shadow = shadows_.find(symbol.name);
    Allocation* home = nullptr;
    if (shadow != shadows_.end()) {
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
    addresses_[symbol.name] = home->begin;
  }
}

Kernels::Entry* Kernels::find(const void* stub) {
  const auto found = entries_.find(stub);
  return found == entries_.end() ? nullptr : &found->second;
}

std::byte* Kernels::variable_named_by(const void* shadow) const {
  for (const auto& [symbol, address] : shadows_) {
    if (address == shadow && addresses_.contains(symbol)) return addresses_.at(symbol);
  }
  return nullptr;
}

emulator::Image::Kernel& Kernels::compiled(Entry& entry, const emulator::CompileOptions& options) {
  if (!image_)
    throw MachineError("a kernel was launched before the program had registered its device code.");
  if (!entry.compiled.contains(options))
    entry.compiled.emplace(options, image_->compile(entry.symbol, addresses_, options));
  return entry.compiled.at(options);
}

}  // namespace lockstep::cudart
