// The calls that launch a kernel.

#include <fmt/core.h>

#include "compute/build_options.hpp"
#include "host/inspection/embedded_source.hpp"
#include "host/layers/cl_layer/layer.hpp"
#include "host/record/opencl_errors.hpp"

namespace lockstep::cl_layer {
namespace {

constexpr std::size_t kChosenGroupThreads = 256;

using Sizes = std::array<size_t, 3>;

struct Range {
  cl_uint axes = 1;
  Sizes offset{};
  Sizes global{1, 1, 1};
  Sizes local{1, 1, 1};
};

/// The largest sizes that divide the work, first along x, as a GPU's driver would choose.
Sizes choose_group(const Sizes& global) {
  Sizes local{};
  std::size_t room = kChosenGroupThreads;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    local.at(axis) = std::min<std::size_t>(room, kEmulatedCard.group_size.at(axis));
    while (global.at(axis) % local.at(axis) != 0) --local.at(axis);
    room /= local.at(axis);
  }
  return local;
}

std::shared_ptr<emulator::Compilation> code_of(cl_kernel kernel, cl_device_id device,
                                               bool has_offset) {
  const auto name = ask<std::string>(driver().clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
  const Origin origin =
      origin_of(ask<cl_program>(driver().clGetKernelInfo, kernel, CL_KERNEL_PROGRAM), device);
  if (origin.text.empty()) {
    foreign::cannot_follow({}, fmt::format("`{}`, which was not built from source", name),
                           "Turn off the program's cache of binaries, if it has one.");
  }
  return notes().examiner.compile(
      fmt::format("{} {} {}\n{}", name, has_offset, origin.options, origin.text), [&] {
        KernelSource source = foreign::locate_source(origin.text, "kernels.cl");
        source.entry = name;
        for (const auto& [header, text] : origin.headers) foreign::add_header(source, header, text);
        add_build_options(source, Backend::opencl, origin.options, ".");
        if (has_offset) source.options.emplace_back(emulator::kGlobalOffsetOption);
        return source;
      });
}

void examine(const Turn& turn, cl_kernel kernel, const Range& range,
             const std::shared_ptr<emulator::Compilation>& code) {
  const Place& place = code->signature().place;
  if (!notes().user_events.empty())
    foreign::cannot_follow(place, "a launch while a user event is open",
                           "Complete the event before the launch.");
  const auto extent = [&](const auto& along) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (along(axis) > UINT32_MAX)
        foreign::cannot_follow(place, "a range past 32 bits", "Use a smaller size.");
    }
    return Extent{narrow<std::uint32_t>(along(0)), narrow<std::uint32_t>(along(1)),
                  narrow<std::uint32_t>(along(2))};
  };
  const Extent offset = extent([&](std::size_t axis) { return range.offset.at(axis); });
  const Arguments arguments(code->signature(), notes().arguments[kernel]);
  const std::vector<SiteCost> accesses = notes().examiner.examine(
      {.code = code,
       .shape = {extent([&](std::size_t axis) {
                   return range.global.at(axis) / range.local.at(axis);
                 }),
                 extent([&](std::size_t axis) { return range.local.at(axis); })},
       .arguments = arguments.values(),
       .dimensions = range.axes,
       .global_offset = {offset.x, offset.y, offset.z},
       .load = [&] { arguments.load(turn); }});
  for (const Finding& breach : arguments.breaches(accesses))
    notes().examiner.reporter().add_harmless(breach);
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t* offset,
              const size_t* global, const size_t* local, cl_uint count, const cl_event* events,
              cl_event* event) {
  if (axes < 1 || axes > 3 || global == nullptr || kernel == nullptr || queue == nullptr)
    return driver().clEnqueueNDRangeKernel(queue, kernel, axes, offset, global, local, count,
                                           events, event);
  const std::scoped_lock lock(notes().mutex);
  cl_device_id device = ask<cl_device_id>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
  Range range{axes};
  std::copy_n(global, axes, range.global.begin());
  if (offset != nullptr) std::copy_n(offset, axes, range.offset.begin());
  if (local != nullptr) {
    std::copy_n(local, axes, range.local.begin());
  } else {
    range.local = ask<Sizes>(driver().clGetKernelWorkGroupInfo, kernel, device,
                             CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    if (range.local[0] == 0) range.local = choose_group(range.global);
  }
  bool is_whole = notes().arguments[kernel].size() ==
                  ask<cl_uint>(driver().clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
  for (std::size_t axis = 0; axis < 3; ++axis)
    is_whole &= range.local.at(axis) != 0 && range.global.at(axis) % range.local.at(axis) == 0;
  const bool is_empty = std::ranges::count(range.global, 0) != 0;

  foreign::LaunchExaminer& examiner = notes().examiner;
  Place place;
  examiner.attempt([&] {
    const std::shared_ptr<emulator::Compilation> code =
        code_of(kernel, device, range.offset != Sizes{});
    place = code->signature().place;
    if (is_whole && !is_empty) examine({queue, count, events}, kernel, range, code);
  });
  const cl_int code =
      driver().clEnqueueNDRangeKernel(queue, kernel, axes, offset, global,
                                      is_empty ? local : range.local.data(), count, events, event);
  if (code != CL_SUCCESS) {
    Finding failure = record::failure_of("the launch of this kernel", code);
    failure.place = place;
    examiner.reporter().add_harmless(failure);
  } else if (!is_whole && !is_empty) {
    examiner.attempt([&] {
      foreign::cannot_follow(place, "work-groups of different sizes",
                             "Round the global size up to a multiple of the local size.");
    });
  }
  return code;
}

}  // namespace

void hook_launches(cl_icd_dispatch& table) {
  table.clEnqueueNDRangeKernel = launch;
  table.clEnqueueTask = [](cl_command_queue queue, cl_kernel kernel, cl_uint count,
                           const cl_event* events, cl_event* event) {
    constexpr size_t kOne = 1;
    return launch(queue, kernel, 1, nullptr, &kOne, &kOne, count, events, event);
  };
}

}  // namespace lockstep::cl_layer
