#pragma once

#include <string>

#include "compute/shape.hpp"
#include "findings/card.hpp"
#include "findings/language.hpp"

namespace lockstep {

/// In order of preference.
enum class DeviceKind : std::uint8_t {
  gpu,
  integrated_gpu,
  /// A real driver that runs on the processor, such as PoCL or lavapipe.
  cpu,
  emulator,
};

std::string_view name_of(DeviceKind kind);

struct Limits {
  Extent groups;
  Extent group_size;
  std::uint32_t group_threads = 0;
  std::size_t shared_bytes = 0;
  std::size_t buffer_bytes = 0;
  /// A kernel's buffer argument must start at a multiple of this.
  std::size_t offset_alignment = 1;
  /// If this is above `shared_bytes`, CUDA's dynamic shared memory can take a group up to it.
  std::size_t shared_bytes_on_request = 0;
};

/// A card's limits, in the form in which launches are checked against them.
Limits limits_of(const CardLimits& card);

/// What a kernel may need beyond the core of its language.
struct Features {
  bool doubles = false;
  bool int64 = false;
  /// Subgroup votes, shuffles and arithmetic.
  bool subgroups = false;
};

std::string pci_address_of(std::uint32_t domain, std::uint32_t bus, std::uint32_t device);

struct DeviceInfo {
  Backend backend = Backend::opencl;
  /// What --device takes, such as "vulkan:0".
  std::string id;
  std::string name;
  std::string driver;
  DeviceKind kind = DeviceKind::cpu;
  Limits limits;
  Features features;
  /// 0 if the driver does not say.
  std::uint32_t subgroup_size = 0;
  /// Cores or multiprocessors; 0 if the driver does not say.
  std::uint32_t compute_units = 0;
  /// Domain, bus and device, as in "0000:3b:00": the same through every API. Empty if the driver
  /// does not say.
  std::string pci_address;
  /// Of the last cache before memory; 0 if the driver does not say.
  std::size_t cache_bytes = 0;
  /// Why a GPU in this machine was passed over for this device, with the remedy. Usually empty.
  std::string notice;

  [[nodiscard]] bool emulated() const { return kind == DeviceKind::emulator; }
  [[nodiscard]] bool is_gpu() const { return kind <= DeviceKind::integrated_gpu; }
};

}  // namespace lockstep
