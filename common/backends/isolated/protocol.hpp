#pragma once

#include <nlohmann/json.hpp>

#include "compute/driver.hpp"
#include "findings/serialisation.hpp"

// What the parent and the worker say to each other: CBOR messages on a socket, each after its
// length, while the contents of buffers cross in a window of shared memory.

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) {
    out = value ? json(*value) : json();
  }
  static void from_json(const json& in, std::optional<T>& value) {
    value = in.is_null() ? std::nullopt : std::optional(in.get<T>());
  }
};

namespace lockstep {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Extent, x, y, z)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LaunchShape, groups, group_size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Scalar, type, bits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing, device_seconds, wall_seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Limits, groups, group_size, group_threads, shared_bytes,
                                   buffer_bytes, offset_alignment, shared_bytes_on_request)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Features, doubles, int64, subgroups)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceInfo, backend, id, name, driver, kind, limits, features,
                                   subgroup_size, compute_units, pci_address, cache_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceOptions, selector, inspect, subgroup_size, max_steps,
                                   quick_compile, validate, card, estimates, inspects_samples)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pattern, kind, type, seed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelSource, file, text, entry, defines, constants,
                                   more_include_folders, options, spirv)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NumberType, bytes, floating)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Parameter, kind, name, bytes, number, place, image_axes,
                                   is_sampler, is_unused)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Signature, name, place, parameters, fixed_group_size,
                                   max_group_threads, static_shared_bytes, needs_dynamic_shared)

namespace isolated {

using Json = nlohmann::json;

/// The worker's descriptors after the standard three.
inline constexpr int kSocketDescriptor = 3;
inline constexpr int kWindowDescriptor = 4;
inline constexpr std::size_t kWindowBytes = std::size_t{4} << 20;

enum class Request : std::uint8_t {
  devices,
  open,
  allocate,
  upload,
  download,
  poison,
  compile,
  run,
  submit,
  finished,
  wait,
  inspection,
  generate,
  estimate,
  trace,
};

/// Returns false if the other side has gone.
bool send_message(int socket, const Json& message);

/// Collects bytes from a socket until they make a message.
class Inbox {
 public:
  /// Reads once. Returns false if the other side has gone or is talking nonsense.
  bool receive(int socket);
  /// The message, once all of it has come.
  std::optional<Json> take();

 private:
  [[nodiscard]] std::optional<std::size_t> announced_bytes() const;

  std::string bytes_;
};

}  // namespace isolated
}  // namespace lockstep
