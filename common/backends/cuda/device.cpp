#include "backends/cuda/device.hpp"

#include "backends/cuda/nvrtc.hpp"

namespace lockstep::cuda {
namespace {

struct UnloadModule {
  void operator()(Handle module) const { api().unload_module.unchecked(module); }
};
struct DestroyEvent {
  void operator()(Handle event) const { api().destroy_event.unchecked(event); }
};
using OwnedModule = std::unique_ptr<void, UnloadModule>;
using OwnedEvent = std::unique_ptr<void, DestroyEvent>;

class CudaMemory : public Memory {
 public:
  CudaMemory(Handle context, std::size_t bytes) : Memory(bytes), context_(context) {
    api().set_context(context_);
    api().allocate(&address_, bytes);
  }
  ~CudaMemory() override {
    api_.set_context.unchecked(context_);
    api_.free.unchecked(address_);
  }

  static Address address_of(const Region& region) {
    return static_cast<const CudaMemory&>(*region.memory).address_ + region.offset;
  }

 private:
  void upload(std::size_t offset, std::span<const std::byte> from) override {
    api().set_context(context_);
    api().upload(address_ + offset, from.data(), from.size());
    // A copy from pageable memory returns once it has been staged, and its time would be too short.
    api().wait_for_stream(nullptr);
  }
  void download(std::size_t offset, std::span<std::byte> to) override {
    api().set_context(context_);
    api().download(to.data(), address_ + offset, to.size());
  }

  const Api& api_ = api();
  Handle context_;
  Address address_ = 0;
};

class CudaKernel : public Kernel {
 public:
  CudaKernel(Signature signature, OwnedModule module, Handle function)
      : Kernel(std::move(signature)), module_(std::move(module)), function_(function) {}

  [[nodiscard]] Handle function() const { return function_; }

 private:
  OwnedModule module_;
  Handle function_;
};

void enqueue(const Launch& launch) {
  const auto& kernel = static_cast<const CudaKernel&>(*launch.kernel);
  std::vector<std::vector<std::byte>> values;
  unsigned shared_bytes = 0;
  for (const Argument& argument : launch.arguments) {
    if (const auto* shared = std::get_if<SharedBytes>(&argument)) {
      shared_bytes = narrow<unsigned>(shared->bytes);
    } else if (const auto* region = std::get_if<Region>(&argument)) {
      values.push_back(value_bytes(Scalar::of<std::uint64_t>(CudaMemory::address_of(*region)), {}));
    } else {
      values.push_back(value_bytes(argument, kernel.signature().parameters[values.size()]));
    }
  }
  std::vector<void*> pointers;
  pointers.reserve(values.size());
  for (std::vector<std::byte>& value : values) pointers.push_back(value.data());
  // Past this, a kernel has to ask. The launch has been checked against what the card can give.
  if (kernel.signature().static_shared_bytes + shared_bytes > kEmulatedCard.shared_bytes)
    api().set_function_attribute(kernel.function(), kFunctionMaxDynamicShared,
                                 narrow<int>(shared_bytes));
  const auto& [groups, size] = launch.shape;
  api().launch(kernel.function(), groups.x, groups.y, groups.z, size.x, size.y, size.z,
               shared_bytes, nullptr, pointers.data(), nullptr);
}

void enqueue(const Copy& copy) {
  api().copy(CudaMemory::address_of(copy.to), CudaMemory::address_of(copy.from), copy.from.bytes,
             nullptr);
}

void enqueue(const Fill& fill) {
  api().fill(CudaMemory::address_of(fill.region), fill.word, fill.region.bytes / 4, nullptr);
}

constexpr unsigned kEventWithTiming = 0;
constexpr unsigned kEventWithoutTiming = 2;

OwnedEvent make_event(unsigned flags) {
  Handle event = nullptr;
  api().create_event(&event, flags);
  return OwnedEvent(event);
}

class CudaSubmission : public Submission {
 public:
  explicit CudaSubmission(const Batch& batch)
      : begin_(batch.timestamps ? make_event(kEventWithTiming) : nullptr),
        end_(make_event(batch.timestamps ? kEventWithTiming : kEventWithoutTiming)) {
    if (begin_) api().record_event(begin_.get(), nullptr);
    for (const Command& command : batch.commands) {
      std::visit([](const auto& each) { enqueue(each); }, command);
    }
    api().record_event(end_.get(), nullptr);
  }
  ~CudaSubmission() override { api_.wait_for_event.unchecked(end_.get()); }

  bool finished() override { return api().query_event.unchecked(end_.get()) != kNotReady; }

  Timing wait() override {
    api().wait_for_event(end_.get());
    const double wall_seconds = stopwatch_.seconds();
    float milliseconds = 0;
    if (begin_) api().elapsed_milliseconds(&milliseconds, begin_.get(), end_.get());
    return {milliseconds * 1e-3, wall_seconds};
  }

 private:
  OwnedEvent begin_;
  OwnedEvent end_;
  const Api& api_ = api();
  Stopwatch stopwatch_;
};

}  // namespace

CudaDevice::CudaDevice(DeviceInfo info, int card, int capability)
    : Device(std::move(info)), card_(card), capability_(capability) {
  api().retain_context(&context_, card_);
}

CudaDevice::~CudaDevice() { api_.release_context.unchecked(card_); }

std::unique_ptr<Kernel> CudaDevice::compile(const KernelSource& source) {
  CompiledKernel compiled = compile_with_nvrtc(source, capability_);
  api().set_context(context_);
  Handle loaded = nullptr;
  api().load_module(&loaded, compiled.image.data());
  OwnedModule module(loaded);
  Handle function = nullptr;
  api().get_function(&function, loaded, compiled.mangled_name.c_str());

  const auto attribute = [&](FunctionAttribute which) {
    int value = 0;
    api().function_attribute(&value, which, function);
    return narrow<std::uint32_t>(value);
  };
  compiled.signature.max_group_threads = attribute(kFunctionMaxThreads);
  compiled.signature.static_shared_bytes = attribute(kFunctionSharedBytes);
  return std::make_unique<CudaKernel>(std::move(compiled.signature), std::move(module), function);
}

std::unique_ptr<Memory> CudaDevice::make_memory(std::size_t bytes) {
  return std::make_unique<CudaMemory>(context_, bytes);
}

std::unique_ptr<Submission> CudaDevice::start(const Batch& batch) {
  api().set_context(context_);
  return std::make_unique<CudaSubmission>(batch);
}

}  // namespace lockstep::cuda
