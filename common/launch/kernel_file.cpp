#include "launch/kernel_file.hpp"

#include "backends/isolated/isolated.hpp"
#include "compute/validation.hpp"
#include "launch/profile.hpp"
#include "launch/ready_launch.hpp"
#include "launch/subgroup_sizes.hpp"
#include "support/errors.hpp"

namespace lockstep {
namespace {

constexpr std::size_t kHeadValues = 8;

KernelRun::Head head_of(const BufferSpec& buffer, Memory& memory, std::size_t index) {
  KernelRun::Head head{.argument = index, .count = buffer.count};
  const std::size_t size = size_of(buffer.array.type);
  for (std::size_t i = 0; i < std::min(kHeadValues, buffer.count); ++i) {
    Scalar& value = head.values.emplace_back(Scalar{buffer.array.type});
    memory.read(i * size, std::as_writable_bytes(std::span(&value.bits, 1)).first(size));
  }
  return head;
}

std::unique_ptr<Device> open_for(const LaunchSpec& spec, const DeviceOptions& wanted) {
  std::unique_ptr<Device> device = open_isolated(spec.backend, wanted);
  if (const std::string fault = shape_fault(spec.shape, device->info()); !fault.empty()) {
    throw InputError(fault + " Choose a launch within that limit.");
  }
  return device;
}

NumpyArray array_of(const LaunchSpec& spec, std::size_t index, Memory& memory) {
  const NumpyArray& given = std::get<BufferSpec>(spec.arguments[index]).array;
  NumpyArray array{given.type, given.shape, std::vector<std::byte>(memory.bytes())};
  memory.read(0, array.bytes);
  return array;
}

SubgroupTrial trial_of(const LaunchSpec& spec, ReadyLaunch& ready, const Device& device,
                       const Inspection& inspection) {
  SubgroupTrial trial{device.info().subgroup_size, inspection};
  for (const auto& [index, buffer] : ready.buffers) {
    if (buffer.memory->bytes() > kMaxInspectedBytes) continue;
    trial.buffers.emplace_back(ready.name_of(buffer),
                               widened(array_of(spec, index, *buffer.memory)));
  }
  return trial;
}

/// Makes the launch again with the other sizes of subgroup that GPUs have.
void try_other_subgroups(const LaunchSpec& spec, DeviceOptions wanted, const SubgroupTrial& usual,
                         std::vector<Finding>& findings) {
  for (const std::uint32_t lanes : {8U, 64U}) {
    wanted.subgroup_size = lanes;
    const std::unique_ptr<Device> device = open_for(spec, wanted);
    ReadyLaunch ready(spec, *device);
    device->queue().run(ready.batch);
    const SubgroupTrial other = trial_of(spec, ready, *device, device->take_inspection());
    if (const std::optional<Finding> warning = compare_subgroups(usual, other, spec.backend)) {
      findings.insert(findings.begin(), *warning);
      return;
    }
  }
}

void launch(const LaunchSpec& spec, const DeviceOptions& wanted, Device& device, KernelRun& run) {
  ReadyLaunch ready(spec, device);
  const Timing timing = device.queue().run(ready.batch);
  if (!device.info().emulated()) run.timing = timing;
  run.inspection = device.take_inspection();
  for (const auto& [index, buffer] : ready.buffers) {
    run.buffers.push_back(
        head_of(std::get<BufferSpec>(spec.arguments[index]), *buffer.memory, index));
    run.buffers.back().name = ready.name_of(buffer);
  }
  for (const auto& [index, file] : spec.saves)
    save_npy(file, array_of(spec, index, *ready.buffers[index].memory));
  Inspection& seen = run.inspection;
  if (!spec.has_subgroup_size && !seen.subgroup_uses.empty() && !has_error(seen.findings))
    try_other_subgroups(spec, wanted, trial_of(spec, ready, device, seen), seen.findings);
}

}  // namespace

KernelRun run_kernel(const LaunchSpec& spec, DeviceOptions wanted) {
  wanted.subgroup_size = spec.subgroup_size;
  const std::unique_ptr<Device> device = open_for(spec, wanted);
  KernelRun run{spec.source.file, spec.shape, device->info(), wanted.inspect};
  try {
    launch(spec, wanted, *device, run);
  } catch (const KernelError& error) {
    run.inspection.findings = error.findings();
  }
  run.output = device->take_output();
  return run;
}

trace::Trace trace_kernel(const LaunchSpec& spec, DeviceOptions wanted,
                          const trace::Request& request) {
  wanted.inspect = true;
  wanted.subgroup_size = spec.subgroup_size;
  const std::unique_ptr<Device> device = open_for(spec, wanted);
  try {
    return trace_batch(*device, ReadyLaunch(spec, *device).batch, request);
  } catch (const KernelError& error) {
    return {.backend = spec.backend, .shape = spec.shape, .findings = error.findings()};
  }
}

KernelRun profile_kernel(const LaunchSpec& spec, const FileRequest& request) {
  const std::unique_ptr<Device> device =
      open_for(spec, options_for_estimates(request.device, request.estimates));
  KernelRun run{spec.source.file, spec.shape, device->info()};
  try {
    Estimates estimates = device->estimate(ReadyLaunch(spec, *device).batch, request.estimates);
    run.inspection = std::move(estimates.inspection);
    run.estimates = std::move(estimates.by_card);
  } catch (const KernelError& error) {
    run.inspection.findings = error.findings();
  }
  measure_on_gpu(
      run, request.device,
      [&](std::unique_ptr<Device> gpu) {
        const ReadyLaunch ready(spec, *gpu);
        return least_seconds([&] { return gpu->queue().run(ready.batch); });
      },
      request.notify);
  return run;
}

}  // namespace lockstep
