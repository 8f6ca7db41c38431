#include "support/mapping.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <utility>

#include "support/errors.hpp"

namespace lockstep {

Mapping::Mapping(std::size_t bytes) : Mapping(-1, bytes) {}

Mapping::Mapping(int descriptor, std::size_t bytes) {
  if (bytes == 0) return;
  const int flags = descriptor < 0 ? MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE : MAP_SHARED;
  void* start = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, flags, descriptor, 0);
  if (start == MAP_FAILED) {
    throw MachineError(
        fmt::format("cannot reserve {} bytes of memory. Try a smaller size.", bytes));
  }
  bytes_ = {static_cast<std::byte*>(start), bytes};
}

Mapping::Mapping(Mapping&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}

Mapping& Mapping::operator=(Mapping&& other) noexcept {
  std::swap(bytes_, other.bytes_);
  return *this;
}

Mapping::~Mapping() {
  if (!bytes_.empty()) ::munmap(bytes_.data(), bytes_.size());
}

}  // namespace lockstep
