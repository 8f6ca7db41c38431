#include "backends/emulated/device.hpp"

#include "compute/validation.hpp"
#include "emulator/estimator.hpp"
#include "inspect/advice.hpp"

namespace lockstep::emulated {
namespace {

class EmulatedMemory : public Memory {
 public:
  EmulatedMemory(const EmulatedDevice& device, std::size_t bytes, const DeviceOptions& options)
      : Memory(bytes),
        device_(&device),
        buffer_(bytes, options.inspect),
        may_be_lazy_(options.estimates),
        is_inspected_(options.inspect) {}

  static const emulator::HostBuffer& buffer_of(const Region& region) {
    return static_cast<const EmulatedMemory&>(*region.memory).buffer_;
  }

  void generate(const Pattern& pattern) override {
    if (may_be_lazy_) {
      buffer_.fill_lazily(pattern);
    } else if (pattern.kind == Pattern::Kind::zeros && is_huge()) {
      buffer_.clear(true);
    } else {
      Memory::generate(pattern);
    }
  }

  void poison() override {
    if (is_huge()) {
      buffer_.clear(false);
      return;
    }
    Memory::poison();
    buffer_.mark(0, bytes(), false);
  }

 private:
  /// An inspected launch can use only a part of it, and the rest should take no memory.
  [[nodiscard]] bool is_huge() const { return is_inspected_ && bytes() > kMaxInspectedBytes; }

  void upload(std::size_t offset, std::span<const std::byte> from) override {
    device_->drain();
    std::memcpy(buffer_.storage().begin + offset, from.data(), from.size());
    buffer_.mark(offset, from.size(), true);
  }
  void download(std::size_t offset, std::span<std::byte> to) override {
    device_->drain();
    std::memcpy(to.data(), buffer_.storage().begin + offset, to.size());
  }

  const EmulatedDevice* device_;
  emulator::HostBuffer buffer_;
  bool may_be_lazy_;
  bool is_inspected_;
};

class EmulatedKernel : public Kernel {
 public:
  explicit EmulatedKernel(std::unique_ptr<emulator::Compilation> compilation)
      : Kernel(compilation->signature()), compilation_(std::move(compilation)) {}

  [[nodiscard]] emulator::Compilation& compilation() const { return *compilation_; }

 private:
  std::unique_ptr<emulator::Compilation> compilation_;
};

class EmulatedSubmission : public Submission {
 public:
  EmulatedSubmission(Stopwatch started, std::shared_future<double> seconds)
      : started_(started), seconds_(std::move(seconds)) {}
  ~EmulatedSubmission() override { seconds_.wait(); }

  bool finished() override {
    return seconds_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }
  Timing wait() override { return {seconds_.get(), started_.seconds()}; }

 private:
  Stopwatch started_;
  std::shared_future<double> seconds_;
};

}  // namespace

std::unique_ptr<Kernel> EmulatedDevice::compile(const KernelSource& source) {
  return std::make_unique<EmulatedKernel>(std::make_unique<emulator::Compilation>(
      info().backend, source,
      options_.estimates ? emulator::CompileOptions{.model = true} : compile_options()));
}

Inspection EmulatedDevice::take_inspection() {
  drain();
  sampled_.clear();
  inspect::add_advice(inspection_, info().backend);
  return std::exchange(inspection_, {});
}

Estimates EmulatedDevice::estimate(const Batch& batch, const EstimateRequest& request) {
  validate(batch, info());
  drain();
  emulator::Estimator estimator(request);
  // Commands really run only if a later launch is sampled, and so needs their results.
  auto unrun = batch.commands.begin();
  for (auto command = unrun; command != batch.commands.end(); ++command) {
    if (const auto* copy = std::get_if<Copy>(&*command))
      estimator.add_transfer("(copy)", copy->from.bytes, copy->to.bytes);
    if (const auto* fill = std::get_if<Fill>(&*command))
      estimator.add_transfer("(fill)", 0, fill->region.bytes);
    const auto* launch = std::get_if<Launch>(&*command);
    if (launch == nullptr) continue;
    std::size_t shared_bytes = 0;
    for (const Argument& argument : launch->arguments) {
      if (const auto* shared = std::get_if<SharedBytes>(&argument)) shared_bytes += shared->bytes;
    }
    const auto catch_up = [&] {
      for (; unrun != command; ++unrun) {
        if (const auto* earlier = std::get_if<Launch>(&*unrun)) {
          emulator::run_launch(bind(*earlier, {.quick = true}));
        } else {
          std::visit([&](const auto& each) { task_for(each)(); }, *unrun);
        }
      }
    };
    estimator.add(
        launch->kernel->signature(), shared_bytes,
        [&](const emulator::CompileOptions& options) { return bind(*launch, options); }, catch_up);
  }
  return estimator.result();
}

emulator::BoundLaunch EmulatedDevice::bind(const Launch& launch,
                                           const emulator::CompileOptions& options) const {
  return {static_cast<const EmulatedKernel&>(*launch.kernel).compilation(), options, launch,
          EmulatedMemory::buffer_of, info().subgroup_size};
}

void EmulatedDevice::drain() const {
  if (latest_.valid()) latest_.wait();
}

std::unique_ptr<Memory> EmulatedDevice::make_memory(std::size_t bytes) {
  return std::make_unique<EmulatedMemory>(*this, bytes, options_);
}

std::vector<EmulatedDevice::Task> EmulatedDevice::tasks_for(const Batch& batch) {
  std::vector<Task> tasks;
  tasks.reserve(batch.commands.size());
  for (const Command& command : batch.commands) {
    tasks.push_back(std::visit([&](const auto& each) { return task_for(each); }, command));
  }
  return tasks;
}

Timing EmulatedDevice::execute(const Batch& batch) {
  const std::vector<Task> tasks = tasks_for(batch);
  drain();
  const Stopwatch stopwatch;
  for (const Task& task : tasks) task();
  const double seconds = stopwatch.seconds();
  return {seconds, seconds};
}

std::unique_ptr<Submission> EmulatedDevice::start(const Batch& batch) {
  std::vector<Task> tasks = tasks_for(batch);
  const Stopwatch started;
  latest_ = std::async(std::launch::async, [tasks = std::move(tasks), earlier = latest_]() mutable {
    // Letting go of the earlier batch keeps a long run of them from forming a chain.
    if (earlier.valid()) std::exchange(earlier, {}).wait();
    const Stopwatch stopwatch;
    for (const Task& task : tasks) task();
    return stopwatch.seconds();
  });
  return std::make_unique<EmulatedSubmission>(started, latest_);
}

EmulatedDevice::Task EmulatedDevice::task_for(const Launch& launch) {
  const auto bound = std::make_shared<emulator::BoundLaunch>(bind(launch, compile_options()));
  if (!options_.inspect && options_.inspects_samples &&
      sampled_.emplace(launch.kernel, bound->geometry.group_count()).second) {
    const auto sample = std::make_shared<emulator::BoundLaunch>(bind(launch, {.inspect = true}));
    return [bound, sample, this] {
      if (has_error(inspection_.findings)) return;
      inspect::merge_into(inspection_, emulator::inspect_sample(std::move(*sample)));
      if (!has_error(inspection_.findings)) emulator::run_launch(*bound);
    };
  }
  if (!options_.inspect) return [bound] { emulator::run_launch(*bound); };
  return [bound, this] {
    // After an error, later launches would only show its consequences.
    if (has_error(inspection_.findings)) return;
    inspect::merge_into(inspection_, emulator::inspect_launch(*bound, options_.max_steps));
  };
}

EmulatedDevice::Task EmulatedDevice::task_for(const Copy& copy) {
  return [copy] {
    const inspect::Storage from = EmulatedMemory::buffer_of(copy.from).storage();
    const inspect::Storage to = EmulatedMemory::buffer_of(copy.to).storage();
    std::memcpy(to.begin + copy.to.offset, from.begin + copy.from.offset, copy.from.bytes);
    if (to.is_set != nullptr && from.is_set != nullptr) {
      std::memcpy(to.is_set + copy.to.offset, from.is_set + copy.from.offset, copy.from.bytes);
    } else {
      EmulatedMemory::buffer_of(copy.to).mark(copy.to.offset, copy.to.bytes, true);
    }
  };
}

EmulatedDevice::Task EmulatedDevice::task_for(const Fill& fill) {
  return [fill] {
    const emulator::HostBuffer& buffer = EmulatedMemory::buffer_of(fill.region);
    std::fill_n(reinterpret_cast<std::uint32_t*>(buffer.storage().begin + fill.region.offset),
                fill.region.bytes / 4, fill.word);
    buffer.mark(fill.region.offset, fill.region.bytes, true);
  };
}

}  // namespace lockstep::emulated
