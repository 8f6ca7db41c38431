#include "emulator/runtime/rehearsal.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <ranges>

namespace lockstep::emulator {
namespace {

// Half a gibibyte.
constexpr std::size_t kMostLazyPages = std::size_t{1} << 17;

std::size_t offset_in(const inspect::Storage& storage, const std::byte* address) {
  return std::bit_cast<std::uintptr_t>(address) - std::bit_cast<std::uintptr_t>(storage.begin);
}

}  // namespace

Rehearsal::Rehearsal(const BoundLaunch& launch, const inspect::LaunchMemory& memory,
                     inspect::EventSink& sink)
    : launch_(launch), sink_(sink), bindings_(memory.bindings) {
  const inspect::KernelModel& code = launch.program->model;
  for (const inspect::Site& site : code.sites) {
    const bool is_lasting = site.variable == inspect::kUnknownVariable ||
                            code.variables[site.variable].space == Space::global ||
                            code.variables[site.variable].space == Space::constant;
    sites_.push_back({site.bytes, is_lasting, site.kind != inspect::Site::Kind::read});
  }
}

void Rehearsal::undo() {
  std::size_t end = overwritten_.size();
  for (const std::span<std::byte> place : std::views::reverse(written_)) {
    end -= place.size();
    // A table that is only read may be in memory that cannot be written.
    if (std::memcmp(place.data(), &overwritten_[end], place.size()) != 0)
      std::memcpy(place.data(), &overwritten_[end], place.size());
  }
  written_.clear();
  overwritten_.clear();
}

void Rehearsal::begin_group(std::uint32_t group) {
  if (pages_ > kMostLazyPages) {
    undo();
    for (const HostBuffer* buffer : launch_.lazy_buffers) buffer->forget_pages();
    pages_ = 0;
  }
  sink_.begin_group(group);
}

void Rehearsal::touch(const std::byte* address, std::size_t bytes) {
  for (const HostBuffer* buffer : launch_.lazy_buffers) {
    const inspect::Storage storage = buffer->storage();
    if (offset_in(storage, address) < storage.bytes)
      pages_ += buffer->touch(offset_in(storage, address), bytes);
  }
}

void Rehearsal::keep(std::byte* address, std::size_t bytes) {
  // A loop that updates one place need not keep it each time.
  if (!written_.empty() && written_.back().data() == address && written_.back().size() >= bytes)
    return;
  written_.emplace_back(address, bytes);
  overwritten_.insert(overwritten_.end(), address, address + bytes);
}

void Rehearsal::keep_inside(std::byte* address, std::size_t bytes) {
  const auto keep_in = [&](const inspect::Storage& storage) {
    const std::size_t offset = offset_in(storage, address);
    if (offset < storage.bytes) keep(address, std::min(bytes, storage.bytes - offset));
    return offset < storage.bytes;
  };
  if (std::ranges::any_of(bindings_, keep_in, &inspect::Binding::storage) ||
      launch_.surroundings == nullptr)
    return;
  keep_in(launch_.surroundings->storage_around(address));
}

std::byte* Rehearsal::on_access(inspect::SiteId id, inspect::DerivedPointer pointer,
                                std::uint64_t stamp, inspect::Transfer& transfer) {
  const Site& site = sites_[id];
  if (!site.is_lasting) return sink_.on_access(id, pointer, stamp, transfer);
  touch(pointer.address, site.bytes);
  std::byte* address = sink_.on_access(id, pointer, stamp, transfer);
  if (site.writes && address == pointer.address) keep(address, site.bytes);
  return address;
}

void Rehearsal::on_copy(inspect::SiteId read, inspect::SiteId write, inspect::DerivedPointer from,
                        inspect::DerivedPointer to, std::uint64_t bytes, std::uint64_t stamp,
                        inspect::Transfer& transfer) {
  touch(from.address, bytes);
  touch(to.address, bytes);
  if (sites_[write].is_lasting) keep_inside(to.address, bytes);
  sink_.on_copy(read, write, from, to, bytes, stamp, transfer);
}

void Rehearsal::on_fill(inspect::SiteId write, inspect::DerivedPointer to, std::byte value,
                        std::uint64_t bytes, std::uint64_t stamp, inspect::Transfer& transfer) {
  touch(to.address, bytes);
  if (sites_[write].is_lasting) keep_inside(to.address, bytes);
  sink_.on_fill(write, to, value, bytes, stamp, transfer);
}

}  // namespace lockstep::emulator
