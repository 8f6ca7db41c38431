#include "compute/device.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compute/validation.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep {

Limits limits_of(const CardLimits& card) {
  return {.groups = {card.groups[0], card.groups[1], card.groups[2]},
          .group_size = {card.group_size[0], card.group_size[1], card.group_size[2]},
          .group_threads = card.group_threads,
          .shared_bytes = card.shared_bytes,
          // The inspector keeps offsets in 32 bits.
          .buffer_bytes = std::min<std::size_t>(card.memory_bytes, UINT32_MAX),
          .offset_alignment = 16};
}

std::string pci_address_of(std::uint32_t domain, std::uint32_t bus, std::uint32_t device) {
  return fmt::format("{:04x}:{:02x}:{:02x}", domain, bus, device);
}

std::string_view name_of(DeviceKind kind) {
  constexpr std::array<std::string_view, 4> kNames{"gpu", "integrated gpu", "cpu", "emulator"};
  return kNames.at(static_cast<std::size_t>(kind));
}

std::unique_ptr<Submission> Queue::submit(const Batch& batch) {
  validate(batch, device_->info());
  return device_->start(batch);
}

Timing Queue::run(const Batch& batch) {
  validate(batch, device_->info());
  return device_->execute(batch);
}

Estimates Device::estimate(const Batch& /*batch*/, const EstimateRequest& /*request*/) {
  throw Unavailable(
      "an estimate needs the emulator. Open the device with the selector \"emulator\".");
}

std::unique_ptr<Memory> Device::allocate(std::size_t bytes) {
  if (bytes == 0) throw InputError("a buffer needs at least one element.");
  if (bytes > info_.limits.buffer_bytes) {
    throw MachineError(
        fmt::format("a buffer of {} is past the limit of {} on {}. Use a smaller size.",
                    in_bytes(bytes), in_bytes(info_.limits.buffer_bytes), info_.name));
  }
  return make_memory(bytes);
}

}  // namespace lockstep
