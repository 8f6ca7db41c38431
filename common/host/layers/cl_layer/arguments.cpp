#include <fmt/core.h>

#include <algorithm>

#include "compute/image.hpp"
#include "host/layers/cl_layer/layer.hpp"
#include "support/errors.hpp"

namespace lockstep::cl_layer {
namespace {

template <class Handle>
Handle handle_in(const Given& given) {
  Handle handle = nullptr;
  if (given.value.size() == sizeof(void*))
    std::memcpy(static_cast<void*>(&handle), given.value.data(), sizeof(void*));
  return handle;
}

template <class Value>
Value about(cl_mem memory, cl_mem_info what) {
  return ask<Value>(driver().clGetMemObjectInfo, memory, what);
}

/// As the CLK_ constants of OpenCL C make it up.
Scalar sampler_value(cl_sampler sampler) {
  const auto has = [&](cl_sampler_info what) {
    return ask<cl_uint>(driver().clGetSamplerInfo, sampler, what);
  };
  return Scalar::of(has(CL_SAMPLER_NORMALIZED_COORDS) |
                    ((has(CL_SAMPLER_ADDRESSING_MODE) - CL_ADDRESS_NONE) << 1U) |
                    (has(CL_SAMPLER_FILTER_MODE) == CL_FILTER_LINEAR ? 0x20U : 0x10U));
}

Argument plain_value(const Parameter& parameter, const Given& given) {
  if (parameter.kind == Parameter::Kind::number) return foreign::number_in(given.value, parameter);
  Record record;
  for (const std::byte each : given.value)
    record.fields.push_back(Scalar::of(static_cast<std::uint8_t>(each)));
  return record;
}

/// Nothing if the emulator has no such image. BGRA is turned into RGBA when it is loaded.
std::optional<ImageFormat> format_of(cl_mem image) {
  const std::map<cl_channel_order, std::uint32_t> channels{
      {CL_R, 1}, {CL_RG, 2}, {CL_RGBA, 4}, {CL_BGRA, 4}};
  using enum ScalarType;
  const std::map<cl_channel_type, ScalarType> types{
      {CL_FLOAT, f32},        {CL_HALF_FLOAT, f16},     {CL_UNORM_INT8, u8},
      {CL_UNSIGNED_INT8, u8}, {CL_SNORM_INT8, i8},      {CL_SIGNED_INT8, i8},
      {CL_UNORM_INT16, u16},  {CL_UNSIGNED_INT16, u16}, {CL_SNORM_INT16, i16},
      {CL_SIGNED_INT16, i16}, {CL_UNSIGNED_INT32, u32}, {CL_SIGNED_INT32, i32}};
  const auto format = ask<cl_image_format>(driver().clGetImageInfo, image, CL_IMAGE_FORMAT);
  if (!channels.contains(format.image_channel_order) ||
      !types.contains(format.image_channel_data_type))
    return std::nullopt;
  const auto along = [&](cl_image_info what) {
    return narrow<std::uint32_t>(
        std::max<size_t>(1, ask<size_t>(driver().clGetImageInfo, image, what)));
  };
  return ImageFormat{{along(CL_IMAGE_WIDTH), along(CL_IMAGE_HEIGHT), along(CL_IMAGE_DEPTH)},
                     channels.at(format.image_channel_order),
                     types.at(format.image_channel_data_type)};
}

cl_int read_image(const Turn& turn, cl_mem image, std::span<std::byte> to) {
  const ImageFormat format = format_of(image).value_or(ImageFormat{});
  const std::array<size_t, 3> origin{};
  const std::array<size_t, 3> size{format.size.x, format.size.y, format.size.z};
  const cl_int code =
      driver().clEnqueueReadImage(turn.queue, image, CL_TRUE, origin.data(), size.data(), 0, 0,
                                  to.data(), turn.count, turn.events, nullptr);
  if (ask<cl_image_format>(driver().clGetImageInfo, image, CL_IMAGE_FORMAT).image_channel_order ==
      CL_BGRA) {
    for (std::size_t at = 0; at < to.size(); at += 4) std::swap(to[at], to[at + 2]);
  }
  return code;
}

}  // namespace

Arguments::Arguments(const Signature& kernel, const std::map<cl_uint, Given>& given) {
  for (const auto& [index, value] : given) {
    const Parameter& parameter = kernel.parameters.at(index);
    if (value.is_shared_virtual)
      foreign::cannot_follow(kernel.place, "shared virtual memory", "Pass a buffer.");
    if (parameter.is_sampler) {
      values_.emplace_back(sampler_value(handle_in<cl_sampler>(value)));
    } else if (parameter.kind == Parameter::Kind::shared) {
      values_.emplace_back(SharedBytes{value.bytes});
    } else if (parameter.kind != Parameter::Kind::buffer) {
      values_.push_back(plain_value(parameter, value));
    } else if (cl_mem memory = handle_in<cl_mem>(value)) {
      flags_[parameter.name] = about<cl_mem_flags>(memory, CL_MEM_FLAGS);
      values_.emplace_back(parameter.image_axes != 0 ? image(memory, parameter) : buffer(memory));
    } else {
      values_.emplace_back(Region{});
    }
  }
  values_.insert(values_.end(), formats_.begin(), formats_.end());
}

Region Arguments::buffer(cl_mem memory) {
  // Sub-buffers of one parent may overlap, so they share its snapshot.
  cl_mem parent = about<cl_mem>(memory, CL_MEM_ASSOCIATED_MEMOBJECT);
  cl_mem whole = parent != nullptr ? parent : memory;
  std::unique_ptr<foreign::Snapshot>& snapshot = snapshots_[whole];
  if (!snapshot)
    snapshot = std::make_unique<foreign::Snapshot>(about<size_t>(whole, CL_MEM_SIZE),
                                                   notes().poisoned.contains(whole));
  return {snapshot.get(), about<size_t>(memory, CL_MEM_OFFSET), about<size_t>(memory, CL_MEM_SIZE)};
}

Region Arguments::image(cl_mem memory, const Parameter& parameter) {
  const std::optional<ImageFormat> format = format_of(memory);
  if (!format) {
    foreign::cannot_follow(parameter.place, fmt::format("the format of `{}`", parameter.name),
                           "It takes R, RG, RGBA and BGRA, with channels that are not packed.");
  }
  formats_.emplace_back(format->argument());
  const std::size_t bytes = format->size.count() * format->channels * size_of(format->type);
  std::unique_ptr<foreign::Snapshot>& snapshot = snapshots_[memory];
  if (!snapshot) snapshot = std::make_unique<foreign::Snapshot>(bytes, false);
  return {snapshot.get(), 0, bytes};
}

void Arguments::load(const Turn& turn) const {
  for (const auto& [memory, snapshot] : snapshots_) {
    std::vector<std::byte> content(snapshot->bytes());
    const cl_int code =
        about<cl_mem_object_type>(memory, CL_MEM_TYPE) == CL_MEM_OBJECT_BUFFER
            ? driver().clEnqueueReadBuffer(turn.queue, memory, CL_TRUE, 0, content.size(),
                                           content.data(), turn.count, turn.events, nullptr)
            : read_image(turn, memory, content);
    if (code != CL_SUCCESS)
      throw InputError(
          fmt::format("the driver would not give an argument's contents (error {}).", code));
    snapshot->write(0, content);
  }
}

std::vector<Finding> Arguments::breaches(const std::vector<SiteCost>& accesses) const {
  std::vector<Finding> found;
  for (const SiteCost& access : accesses) {
    if (access.accesses == 0 || access.space == Space::shared || !flags_.contains(access.variable))
      continue;
    const cl_mem_flags flags = flags_.at(access.variable);
    const bool writes = (flags & CL_MEM_READ_ONLY) != 0 && access.operation != Operation::read;
    if (!writes && ((flags & CL_MEM_WRITE_ONLY) == 0 || access.operation == Operation::write))
      continue;
    found.push_back({.kind = FindingKind::bad_launch,
                     .place = access.place,
                     .title = fmt::format("`{}` is {}, and the host made it {}", access.variable,
                                          writes ? "written" : "read",
                                          writes ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY"),
                     .detail = "The flag says what kernels will do. A driver may count on it, and "
                               "leave out a copy between the host and the device.",
                     .cure = "Make the buffer with CL_MEM_READ_WRITE."});
  }
  return found;
}

}  // namespace lockstep::cl_layer
