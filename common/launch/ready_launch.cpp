#include "launch/ready_launch.hpp"

#include <algorithm>

#include "compute/image.hpp"
#include "support/errors.hpp"

namespace lockstep {
namespace {

constexpr std::size_t kSpareBytes = 16;

/// A file does not say which version of its language it is in. If none was chosen, the oldest is
/// tried first, as in the lessons. The errors are those of the version that got further.
std::unique_ptr<Kernel> compile_in_any_version(Device& device, KernelSource source) {
  const bool is_opencl = device.info().backend == Backend::opencl;
  if (device.info().backend == Backend::cuda || source.option(is_opencl ? "-cl-std=" : "--target-"))
    return device.compile(source);
  try {
    return device.compile(source);
  } catch (const KernelError& older) {
    const Finding& first = older.findings().front();
    if (first.kind != FindingKind::compile_error || !device.usable()) throw;
    source.options.emplace_back(is_opencl ? "-cl-std=CL3.0" : "--target-env=vulkan1.2");
    try {
      return device.compile(source);
    } catch (const KernelError& newer) {
      const Finding& second = newer.findings().front();
      if (second.kind != FindingKind::compile_error || second.place.line > first.place.line) throw;
    }
    throw;
  }
}

/// A shape is that of NumPy: rows before columns, and channels last.
ImageFormat format_of(const NumpyArray& array, const Parameter& image) {
  std::vector<std::size_t> shape = array.shape;
  if (shape.size() == image.image_axes) shape.push_back(1);
  const std::size_t channels = shape.empty() ? 0 : shape.back();
  if (shape.size() != image.image_axes + 1 || channels == 3 || channels > 4 ||
      size_of(array.type) > 4 || array.type == ScalarType::bf16 ||
      std::ranges::max(shape) > INT32_MAX) {
    constexpr std::array kShapes{"WIDTH", "HEIGHT,WIDTH", "DEPTH,HEIGHT,WIDTH"};
    throw InputError(
        fmt::format("`{0}` is an image, and its buffer is {1} of shape {2}. Give it as f32[{3}] or "
                    "f32[{3},CHANNELS], with 1, 2 or 4 channels "
                    "of f32, f16 or integers of up to 32 bits.",
                    image.name, name_of(array.type), numpy_shape(array.shape),
                    kShapes.at(image.image_axes - 1)));
  }
  const auto along = [&](std::size_t axis) {
    return axis < image.image_axes ? narrow<std::uint32_t>(shape[image.image_axes - 1 - axis]) : 1;
  };
  return {{along(0), along(1), along(2)}, narrow<std::uint32_t>(channels), array.type};
}

std::unique_ptr<Memory> memory_for(const BufferSpec& buffer, Device& device) {
  std::unique_ptr<Memory> memory = device.allocate(buffer.count * size_of(buffer.array.type));
  if (buffer.pattern) {
    memory->generate(*buffer.pattern);
  } else if (buffer.array.bytes.empty()) {
    memory->poison();
  }
  memory->write(0, buffer.array.bytes);
  return memory;
}

/// Whether a shader is given buffers for just the bindings that it uses.
bool leaves_out_unused(const LaunchSpec& spec, const std::vector<Parameter>& parameters) {
  const auto given = std::ranges::count_if(spec.arguments, [](const ArgumentSpec& each) {
    return std::holds_alternative<BufferSpec>(each);
  });
  return spec.backend == Backend::vulkan &&
         given == std::ranges::count_if(parameters, [](const Parameter& each) {
           return each.kind == Parameter::Kind::buffer && !each.is_unused;
         });
}

}  // namespace

ReadyLaunch::ReadyLaunch(const LaunchSpec& spec, Device& device)
    : kernel(compile_in_any_version(device, spec.source)) {
  const std::vector<Parameter>& parameters = kernel->signature().parameters;
  const bool needs_spares = leaves_out_unused(spec, parameters);
  Launch launch{kernel.get(), spec.shape};
  std::vector<Argument> formats;
  std::size_t parameter = 0;
  const auto add_spares = [&] {
    for (; needs_spares && parameter < parameters.size() && parameters[parameter].is_unused;
         ++parameter) {
      if (!spare) spare = device.allocate(kSpareBytes);
      launch.arguments.emplace_back(Region{spare.get(), 0, kSpareBytes});
    }
  };
  for (std::size_t index = 0; index < spec.arguments.size(); ++index) {
    const auto* buffer = std::get_if<BufferSpec>(&spec.arguments[index]);
    if (buffer == nullptr) {
      launch.arguments.push_back(std::get<Argument>(spec.arguments[index]));
      if (spec.backend != Backend::vulkan) ++parameter;
      continue;
    }
    add_spares();
    if (parameter < parameters.size() && parameters[parameter].image_axes != 0)
      formats.emplace_back(format_of(buffer->array, parameters[parameter]).argument());
    const Given& given = buffers[index] = {memory_for(*buffer, device), parameter++};
    launch.arguments.emplace_back(
        Region{given.memory.get(), 0, given.memory->bytes(), buffer->array.type});
  }
  add_spares();
  launch.arguments.insert(launch.arguments.end(), formats.begin(), formats.end());
  batch = {.commands = {launch}, .timestamps = true};
}

}  // namespace lockstep
