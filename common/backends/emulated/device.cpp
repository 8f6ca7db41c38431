#include "backends/emulated/device.hpp"

#include "emulator/launch.hpp"
#include "inspect/advice.hpp"

namespace lockstep::emulated {
namespace {

class EmulatedMemory : public Memory {
 public:
  EmulatedMemory(const EmulatedDevice& device, std::size_t bytes, bool inspect)
      : Memory(bytes), device_(&device), buffer_(bytes, inspect) {}

  static const emulator::HostBuffer& buffer_of(const Region& region) {
    return static_cast<const EmulatedMemory&>(*region.memory).buffer_;
  }

  void poison() override {
    Memory::poison();
    buffer_.mark(0, bytes(), false);
  }

 private:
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
      info().backend, source, emulator::CompileOptions{options_.inspect, options_.quick_compile}));
}

Inspection EmulatedDevice::take_inspection() {
  drain();
  inspect::add_advice(inspection_, info().backend);
  return std::exchange(inspection_, {});
}

void EmulatedDevice::drain() const {
  if (latest_.valid()) latest_.wait();
}

std::unique_ptr<Memory> EmulatedDevice::make_memory(std::size_t bytes) {
  return std::make_unique<EmulatedMemory>(*this, bytes, options_.inspect);
}

std::unique_ptr<Submission> EmulatedDevice::start(const Batch& batch) {
  std::vector<Task> tasks;
  tasks.reserve(batch.commands.size());
  for (const Command& command : batch.commands) {
    tasks.push_back(std::visit([&](const auto& each) { return task_for(each); }, command));
  }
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
  const auto bound = std::make_shared<emulator::BoundLaunch>(
      static_cast<const EmulatedKernel&>(*launch.kernel).compilation(), launch,
      EmulatedMemory::buffer_of, info().subgroup_size);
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
    if (to.is_set != nullptr)
      std::memcpy(to.is_set + copy.to.offset, from.is_set + copy.from.offset, copy.from.bytes);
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
