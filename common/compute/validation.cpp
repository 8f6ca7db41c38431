#include "compute/validation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

using ParameterKind = Parameter::Kind;

[[noreturn]] void refuse(const Place& place, std::string title, std::string detail,
                         std::string cure, FindingCode code = FindingCode::general) {
  throw KernelError(Finding{.kind = FindingKind::bad_launch,
                            .place = place,
                            .title = std::move(title),
                            .detail = std::move(detail),
                            .cure = std::move(cure),
                            .code = code});
}

std::string describe(const NumberType& type) {
  return fmt::format("{}-bit {}", type.bytes * 8, type.floating ? "float" : "integer");
}

std::string describe(const Parameter& parameter) {
  switch (parameter.kind) {
    case ParameterKind::buffer:
      return parameter.number ? fmt::format("a buffer of {}s", describe(*parameter.number))
                              : "a buffer";
    case ParameterKind::shared: return "a size of local memory, shared[BYTES]";
    case ParameterKind::record:
      return fmt::format("a struct or vector of {} bytes, {{TYPE=VALUE,...}}", parameter.bytes);
    case ParameterKind::number:
    case ParameterKind::opaque: break;
  }
  return parameter.number ? fmt::format("one {}", describe(*parameter.number))
                          : fmt::format("a value of {} bytes", parameter.bytes);
}

std::string describe(const Argument& argument) {
  if (const auto* region = std::get_if<Region>(&argument)) {
    return region->element ? fmt::format("a buffer of {}", name_of(*region->element)) : "a buffer";
  }
  if (const auto* scalar = std::get_if<Scalar>(&argument)) {
    return fmt::format("one {}", name_of(scalar->type));
  }
  if (std::holds_alternative<SharedBytes>(argument)) return "a size of shared memory";
  return fmt::format("a struct of {} bytes", value_bytes(argument, {}).size());
}

bool elements_fit(const Region& region, const Parameter& parameter) {
  // Bytes and shorts are used to carry anything, and floats are handled as integers for atomics.
  if (!region.element || !parameter.number) return true;
  if (is_short_float(*region.element) && parameter.number->floating)
    return parameter.number->bytes == 2;
  if (size_of(*region.element) < 4 || parameter.number->bytes < 4) return true;
  return size_of(*region.element) == parameter.number->bytes &&
         (is_floating(*region.element) || !parameter.number->floating);
}

bool fits(const Argument& argument, const Parameter& parameter) {
  const bool opaque = parameter.kind == ParameterKind::opaque;
  if (const auto* region = std::get_if<Region>(&argument)) {
    if (opaque && parameter.number && parameter.number->floating) return false;
    if (opaque) return parameter.bytes == 0 || parameter.bytes == sizeof(std::uint64_t);
    return parameter.kind == ParameterKind::buffer && elements_fit(*region, parameter);
  }
  if (std::holds_alternative<SharedBytes>(argument)) {
    return parameter.kind == ParameterKind::shared || (opaque && parameter.bytes == 0);
  }
  const auto* scalar = std::get_if<Scalar>(&argument);
  if (opaque && parameter.number && scalar != nullptr &&
      is_floating(scalar->type) != parameter.number->floating) {
    return false;
  }
  if (opaque || parameter.kind == ParameterKind::record) {
    return parameter.bytes == 0 || value_bytes(argument, parameter).size() == parameter.bytes;
  }
  if (scalar == nullptr || parameter.kind != ParameterKind::number || !parameter.number) {
    return false;
  }
  const bool is_short = parameter.bytes == 2 && !parameter.number->floating;
  return (size_of(scalar->type) == parameter.bytes || (is_short && size_of(scalar->type) == 4)) &&
         is_floating(scalar->type) == parameter.number->floating;
}

void check_counts(const Signature& kernel, std::span<const Argument> arguments, Backend backend) {
  const auto buffers = static_cast<std::size_t>(
      std::ranges::count(kernel.parameters, ParameterKind::buffer, &Parameter::kind));
  const auto given_buffers = static_cast<std::size_t>(
      std::count_if(arguments.begin(), arguments.end(),
                    [](const Argument& given) { return std::holds_alternative<Region>(given); }));
  const bool is_shader = backend == Backend::vulkan;
  if (arguments.size() == kernel.parameters.size() && (!is_shader || buffers == given_buffers))
    return;

  std::vector<std::string> names;
  names.reserve(kernel.parameters.size());
  for (const Parameter& parameter : kernel.parameters) names.push_back(parameter.name);
  const std::string detail =
      is_shader
          ? fmt::format("The shader declares {} and {} ({}), but the launch gives {} and {}.",
                        counted(buffers, "buffer"),
                        counted(names.size() - buffers, "push constant"), join(names, ", "),
                        counted(given_buffers, "buffer"),
                        counted(arguments.size() - given_buffers, "other value"))
          : fmt::format("`{}` takes {} ({}), but the launch gives {}.", kernel.name,
                        counted(names.size(), "argument"), join(names, ", "), arguments.size());
  refuse(kernel.place, "wrong number of arguments", detail,
         "Make the kernel's parameters and the launch's arguments agree, in the same order.");
}

/// Returns the bytes of shared memory that the arguments ask for.
std::size_t check_arguments(const Launch& launch, const DeviceInfo& device) {
  const Signature& kernel = launch.kernel->signature();
  // This runs for every launch, so it copies and formats nothing that it need not.
  const bool is_shader = device.backend == Backend::vulkan;
  const std::vector<Argument> reordered =
      is_shader ? in_parameter_order(launch, device.backend) : std::vector<Argument>();
  std::span<const Argument> arguments = is_shader ? reordered : launch.arguments;
  std::size_t shared_bytes = 0;
  for (const Argument& argument : arguments) {
    if (const auto* shared = std::get_if<SharedBytes>(&argument)) shared_bytes += shared->bytes;
  }
  if (device.backend == Backend::cuda && !arguments.empty() &&
      std::holds_alternative<SharedBytes>(arguments.back())) {
    arguments = arguments.first(arguments.size() - 1);
  }
  check_counts(kernel, arguments, device.backend);

  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Parameter& parameter = kernel.parameters[i];
    const Place& place = parameter.place.line == 0 ? kernel.place : parameter.place;
    const auto title = [&] {
      return fmt::format("the argument for `{}` does not fit", parameter.name);
    };
    if (!fits(arguments[i], parameter)) {
      refuse(place, title(),
             fmt::format("The kernel takes {}, but the launch gives {}.", describe(parameter),
                         describe(arguments[i])),
             "Arguments travel as raw bytes and are never converted: use one type on both sides.");
    }
    if (const auto* region = std::get_if<Region>(&arguments[i])) {
      region->memory->require_range(region->offset, region->bytes);
      if (region->bytes == 0 || region->offset % device.limits.offset_alignment != 0) {
        refuse(
            place, title(),
            fmt::format("It is a slice of {} bytes at offset {}.", region->bytes, region->offset),
            fmt::format(
                "On this device a slice is not empty, and starts at a multiple of {} bytes.",
                device.limits.offset_alignment),
            FindingCode::past_limit);
      }
    }
  }
  if (kernel.needs_dynamic_shared && shared_bytes == 0) {
    refuse(kernel.place, "the launch gives no dynamic shared memory",
           "The kernel declares an `extern __shared__` array, whose size comes from the launch.",
           "Give the size as the last argument, shared[BYTES], or give the array a fixed size.");
  }
  return shared_bytes;
}

void check_group_size(const Launch& launch, const DeviceInfo& device) {
  const Signature& kernel = launch.kernel->signature();
  const Extent& size = launch.shape.group_size;
  const Extent& fixed = kernel.fixed_group_size;
  const Extent declared{fixed.x == 0 ? size.x : fixed.x, fixed.y == 0 ? size.y : fixed.y,
                        fixed.z == 0 ? size.z : fixed.z};
  const auto title = [&] { return fmt::format("wrong {} size", words(device.backend).group); };
  if (declared != size) {
    refuse(kernel.place, title(),
           fmt::format("The source fixes it at {}, but the launch uses {}.", to_string(declared),
                       to_string(size)),
           device.backend == Backend::vulkan
               ? "Make `local_size` agree with the launch, or leave it to the launch with "
                 "`layout(local_size_x_id = 0) in;`."
               : "Make `reqd_work_group_size` agree with the launch, or remove it.");
  }
  if (kernel.max_group_threads != 0 && size.count() > kernel.max_group_threads) {
    refuse(kernel.place, title(),
           fmt::format("The launch uses {}, but this kernel can run at most {}.", size.count(),
                       kernel.max_group_threads),
           "Launch smaller groups.", FindingCode::past_limit);
  }
}

void check(const Launch& launch, const DeviceInfo& device) {
  const Signature& kernel = launch.kernel->signature();
  if (const std::string fault = shape_fault(launch.shape, device); !fault.empty()) {
    refuse(kernel.place, "the launch is past a limit", fault,
           "Choose a smaller launch, and give each thread several items if need be.",
           FindingCode::past_limit);
  }
  check_group_size(launch, device);
  const std::size_t shared_bytes = kernel.static_shared_bytes + check_arguments(launch, device);
  const Limits& limits = device.limits;
  const std::size_t allowed = kernel.static_shared_bytes > limits.shared_bytes
                                  ? limits.shared_bytes
                                  : std::max(limits.shared_bytes, limits.shared_bytes_on_request);
  if (shared_bytes > allowed) {
    const Vocabulary& say = words(device.backend);
    refuse(kernel.place, fmt::format("too much {}", say.shared_memory),
           fmt::format("Each {} needs {} bytes, and {} has {}.", say.group,
                       with_commas(shared_bytes), device.name, with_commas(allowed)),
           "Use smaller tiles or smaller groups.", FindingCode::past_limit);
  }
}

void check(const Copy& copy, const DeviceInfo& /*device*/) {
  const auto& [from, to] = copy;
  from.memory->require_range(from.offset, from.bytes);
  to.memory->require_range(to.offset, to.bytes);
  const bool overlap = from.memory == to.memory && from.offset < to.offset + to.bytes &&
                       to.offset < from.offset + from.bytes;
  if (from.bytes != to.bytes || from.bytes == 0 || overlap) {
    throw InputError("a copy needs two regions of one size that are not empty and do not overlap.");
  }
}

void check(const Fill& fill, const DeviceInfo& /*device*/) {
  const Region& region = fill.region;
  region.memory->require_range(region.offset, region.bytes);
  if (region.bytes == 0 || region.offset % 4 != 0 || region.bytes % 4 != 0) {
    throw InputError("a fill needs an offset and a size that are multiples of four bytes.");
  }
}

}  // namespace

std::string shape_fault(const LaunchShape& shape, const DeviceInfo& device) {
  const Vocabulary& say = words(device.backend);
  const Limits& limits = device.limits;
  const auto too_many = [&](std::uint64_t asked, const std::string& what, std::uint64_t limit) {
    return fmt::format("The launch asks for {} {}, and {} allows 1 to {}.", with_commas(asked),
                       what, device.name, with_commas(limit));
  };
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (shape.groups[axis] == 0 || shape.groups[axis] > limits.groups[axis]) {
      return too_many(shape.groups[axis], fmt::format("{}s along {}", say.group, "xyz"[axis]),
                      limits.groups[axis]);
    }
    if (shape.group_size[axis] == 0 || shape.group_size[axis] > limits.group_size[axis]) {
      return too_many(shape.group_size[axis],
                      fmt::format("{}s along {} in each {}", say.thread, "xyz"[axis], say.group),
                      limits.group_size[axis]);
    }
  }
  if (shape.group_size.count() <= limits.group_threads) return {};
  return too_many(shape.group_size.count(), fmt::format("{}s in each {}", say.thread, say.group),
                  limits.group_threads);
}

std::vector<Argument> in_parameter_order(const Launch& launch, Backend backend) {
  if (backend != Backend::vulkan) return launch.arguments;
  std::vector<Argument> buffers;
  std::vector<Argument> values;
  for (const Argument& argument : launch.arguments) {
    if (const auto* record = std::get_if<Record>(&argument)) {
      values.insert(values.end(), record->fields.begin(), record->fields.end());
    } else {
      (std::holds_alternative<Region>(argument) ? buffers : values).push_back(argument);
    }
  }
  buffers.insert(buffers.end(), values.begin(), values.end());
  return buffers;
}

void validate(const Batch& batch, const DeviceInfo& device) {
  for (const Command& command : batch.commands) {
    std::visit([&](const auto& concrete) { check(concrete, device); }, command);
  }
}

}  // namespace lockstep
