#include "backends/opencl/device.hpp"

#include "backends/opencl/kernel.hpp"
#include "support/text.hpp"

namespace lockstep::opencl {
namespace {

class ClMemory : public Memory {
 public:
  ClMemory(const cl::Context& context, cl::CommandQueue queue, std::size_t bytes)
      : Memory(bytes), queue_(std::move(queue)), buffer_(context, CL_MEM_READ_WRITE, bytes) {}

  static const cl::Buffer& whole(const Region& region) {
    return static_cast<ClMemory&>(*region.memory).buffer_;
  }

  /// Sub-buffers are kept, since a queued kernel does not hold on to its arguments.
  static const cl::Buffer& part(const Region& region) {
    auto& memory = static_cast<ClMemory&>(*region.memory);
    if (region.bytes == memory.bytes()) return memory.buffer_;
    cl::Buffer& part = memory.parts_[{region.offset, region.bytes}];
    if (part() == nullptr) {
      const cl_buffer_region range{region.offset, region.bytes};
      part = memory.buffer_.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &range);
    }
    return part;
  }

 private:
  void upload(std::size_t offset, std::span<const std::byte> from) override {
    guarded([&] { queue_.enqueueWriteBuffer(buffer_, CL_TRUE, offset, from.size(), from.data()); });
  }
  void download(std::size_t offset, std::span<std::byte> to) override {
    guarded([&] { queue_.enqueueReadBuffer(buffer_, CL_TRUE, offset, to.size(), to.data()); });
  }

  cl::CommandQueue queue_;
  cl::Buffer buffer_;
  std::map<std::pair<std::size_t, std::size_t>, cl::Buffer> parts_;
};

class ClSubmission : public Submission {
 public:
  ~ClSubmission() override {
    if (last_() != nullptr) clWaitForEvents(1, &last_());
  }

  /// Where a command's event goes. Events cost time, so most commands get none.
  cl::Event* event_for(const Batch& batch, const Command& command) {
    is_timed_ = batch.timestamps;
    if (&command == &batch.commands.back()) return &last_;
    return is_timed_ && &command == batch.commands.data() ? &first_ : nullptr;
  }

  bool finished() override {
    return last_() == nullptr || guarded([&] {
             return last_.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() <= CL_COMPLETE;
           });
  }

  Timing wait() override {
    if (last_() == nullptr) return {};
    if (const cl_int status = clWaitForEvents(1, &last_()); status != CL_SUCCESS) {
      throw crash_error(fmt::format("The OpenCL driver stopped it with error {}.", status));
    }
    const double wall_seconds = stopwatch_.seconds();
    if (!is_timed_) return {0, wall_seconds};
    if (first_() == nullptr) first_ = last_;
    const cl_ulong nanoseconds = guarded([&] {
      return last_.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
             first_.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    });
    return {static_cast<double>(nanoseconds) * 1e-9, wall_seconds};
  }

 private:
  Stopwatch stopwatch_;
  bool is_timed_ = false;
  cl::Event first_;
  cl::Event last_;
};

cl::NDRange range_of(std::uint32_t dimensions, std::size_t x, std::size_t y, std::size_t z) {
  if (dimensions == 1) return {x};
  return dimensions == 2 ? cl::NDRange(x, y) : cl::NDRange(x, y, z);
}

void set_argument(cl::Kernel& kernel, cl_uint index, const Argument& argument,
                  const Parameter& parameter, const Place& place) {
  if (const auto* region = std::get_if<Region>(&argument)) {
    kernel.setArg(index, ClMemory::part(*region));
  } else if (const auto* shared = std::get_if<SharedBytes>(&argument)) {
    kernel.setArg(index, cl::Local(shared->bytes));
  } else {
    // A number, the usual case, is read where it lies: packing it would allocate for each launch.
    const bool is_number = parameter.kind == Parameter::Kind::number;
    const auto packed = is_number ? std::vector<std::byte>() : value_bytes(argument, parameter);
    const std::span<const std::byte> bytes =
        is_number
            ? std::as_bytes(std::span(&std::get<Scalar>(argument).bits, 1)).first(parameter.bytes)
            : packed;
    if (clSetKernelArg(kernel(), index, bytes.size(), bytes.data()) == CL_SUCCESS) return;
    throw KernelError(
        Finding{.kind = FindingKind::bad_launch,
                .place = place,
                .title = fmt::format("the argument for `{}` does not fit", parameter.name),
                .detail = fmt::format("The driver refused a value of {} bytes.", bytes.size()),
                .cure = "Use one type on both sides."});
  }
}

}  // namespace

ClDevice::ClDevice(DeviceInfo info, const cl::Device& device)
    : Device(std::move(info)),
      device_(device),
      context_(device),
      queue_(context_, device, CL_QUEUE_PROFILING_ENABLE) {}

std::unique_ptr<Kernel> ClDevice::compile(const KernelSource& source) {
  try {
    return guarded([&] { return build(context_, device_, source); });
  } catch (const KernelError& error) {
    if (info().features.subgroups || !contains(error.findings().front().label, "sub_group")) throw;
    throw KernelError(Finding{.kind = FindingKind::unsupported,
                              .place = error.findings().front().place,
                              .title = fmt::format("{} lacks sub-groups", info().name),
                              .cure = "Do without them, or add --device emulator."});
  }
}

std::unique_ptr<Memory> ClDevice::make_memory(std::size_t bytes) {
  return guarded([&] { return std::make_unique<ClMemory>(context_, queue_, bytes); });
}

std::unique_ptr<Submission> ClDevice::start(const Batch& batch) {
  auto submission = std::make_unique<ClSubmission>();
  guarded([&] {
    for (const Command& command : batch.commands) {
      std::visit([&](const auto& each) { enqueue(each, submission->event_for(batch, command)); },
                 command);
    }
    queue_.flush();
  });
  return submission;
}

void ClDevice::enqueue(const Launch& launch, cl::Event* event) {
  const Signature& signature = launch.kernel->signature();
  cl::Kernel& kernel = static_cast<const ClKernel&>(*launch.kernel).handle();
  for (cl_uint i = 0; i < launch.arguments.size(); ++i) {
    set_argument(kernel, i, launch.arguments[i], signature.parameters[i], signature.place);
  }
  const auto& [groups, size] = launch.shape;
  const std::uint32_t dimensions = launch.shape.dimensions();
  queue_.enqueueNDRangeKernel(
      kernel, cl::NullRange,
      range_of(dimensions, std::size_t{groups.x} * size.x, std::size_t{groups.y} * size.y,
               std::size_t{groups.z} * size.z),
      range_of(dimensions, size.x, size.y, size.z), nullptr, event);
}

void ClDevice::enqueue(const Copy& copy, cl::Event* event) {
  queue_.enqueueCopyBuffer(ClMemory::whole(copy.from), ClMemory::whole(copy.to), copy.from.offset,
                           copy.to.offset, copy.from.bytes, nullptr, event);
}

void ClDevice::enqueue(const Fill& fill, cl::Event* event) {
  queue_.enqueueFillBuffer(ClMemory::whole(fill.region), fill.word, fill.region.offset,
                           fill.region.bytes, nullptr, event);
}

}  // namespace lockstep::opencl
