#include "cudart/runtime/kernels.hpp"

#include <algorithm>

#include "host/build/build.hpp"
#include "support/errors.hpp"

namespace lockstep::cudart {
namespace {

constexpr std::size_t kMaxImageBytes = std::size_t{1} << 30;

}  // namespace

void Kernels::end_file() {
  File& file = files_[present_];
  file.image.emplace(read_bytes(device_code_of(executable_path(), present_), kMaxImageBytes));
  variables_of(file, 0);
}

const std::map<std::string, std::byte*>& Kernels::variables_of(File& file, int device) {
  if (!file.image)
    throw MachineError("a kernel was launched before the program had registered its device code.");
  if (file.addresses.contains(device)) return file.addresses.at(device);
  std::map<std::string, std::byte*>& addresses = file.addresses[device];
  for (const emulator::Image::Symbol& symbol : file.image->symbols()) {
    const std::string name = unmangled(symbol.name);
    const auto shadow = file.shadows.find(symbol.name);
    if (shadow != file.shadows.end() && memory_->around(shadow->second) == nullptr) {
      Allocation& handle = memory_->add_foreign(
          symbol.is_managed ? Allocation::Kind::managed : Allocation::Kind::shadow, shadow->second,
          symbol.bytes, {});
      handle.symbol = name;
      if (symbol.is_managed) std::ranges::copy(symbol.initial, handle.begin);
    }
    // A managed variable lives where the host code already looks for it.
    if (shadow != file.shadows.end() && symbol.is_managed) {
      addresses[symbol.name] = shadow->second;
      continue;
    }
    Allocation* home = memory_->allocate(Allocation::Kind::device, symbol.bytes, {}, false);
    if (home == nullptr)
      throw MachineError("there is no room for the device variable " + name + '.');
    home->symbol = name;
    home->device = device;
    std::ranges::copy(symbol.initial, home->begin);
    addresses[symbol.name] = home->begin;
  }
  return addresses;
}

std::size_t Kernels::add_module(std::string bitcode) {
  const std::size_t number = files_.empty() ? 1 : files_.rbegin()->first + 1;
  files_[number].image.emplace(std::move(bitcode));
  return number;
}

const void* Kernels::kernel_in(std::size_t module, const std::string& symbol) {
  File& file = files_[module];
  if (!file.image || !file.image->has_function(symbol)) return nullptr;
  const void* stub = &*file.loaded_kernels.insert(symbol).first;
  entries_.try_emplace(stub, Entry{symbol, module});
  return stub;
}

std::byte* Kernels::variable_in(std::size_t module, const std::string& symbol) {
  const std::map<std::string, std::byte*>& addresses = variables_of(files_[module], present_device);
  // NVRTC leaves the name of a `static` variable as it is, and clang does not.
  for (const std::string& name : {symbol, "_ZL" + std::to_string(symbol.size()) + symbol}) {
    if (addresses.contains(name)) return addresses.at(name);
  }
  return nullptr;
}

Kernels::Entry* Kernels::find(const void* stub) {
  const auto found = entries_.find(stub);
  return found == entries_.end() ? nullptr : &found->second;
}

std::byte* Kernels::variable_named_by(const void* shadow) {
  for (const auto& [number, file] : files_) {
    for (const auto& [symbol, address] : file.shadows) {
      if (address == shadow) return variable_in(number, symbol);
    }
  }
  return nullptr;
}

emulator::Image::Kernel& Kernels::compiled(Entry& entry, const emulator::CompileOptions& options,
                                           int device) {
  File& file = files_[entry.file];
  const std::map<std::string, std::byte*>& addresses = variables_of(file, device);
  const std::pair key(options, addresses.empty() ? 0 : device);
  if (file.image && !entry.compiled.contains(key))
    entry.compiled.emplace(key, file.image->compile(entry.symbol, addresses, options));
  return entry.compiled.at(key);
}

}  // namespace lockstep::cudart
