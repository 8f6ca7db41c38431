#include "cli/kernel_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "backends/isolated/isolated.hpp"

#include "cli/context.hpp"
#include "cli/launch_spec.hpp"
#include "cli/outputs.hpp"
#include "compute/validation.hpp"
#include "cudart/builder/build.hpp"
#include "report/html.hpp"
#include "report/program_json.hpp"
#include "support/errors.hpp"

namespace lockstep::cli {
namespace {

// The inspector keeps up to 60 bytes about each word that a kernel touches.
constexpr LaunchLimits kInspectLimits{std::size_t{256} << 20, std::uint64_t{1} << 26};
constexpr LaunchLimits kRunLimits{std::size_t{8} << 30, std::uint64_t{1} << 36};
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

void launch(const LaunchSpec& spec, Device& device, KernelRun& run) {
  const std::unique_ptr<Kernel> kernel = device.compile(spec.source);
  std::map<std::size_t, std::unique_ptr<Memory>> memories;
  Launch launch{kernel.get(), spec.shape};
  for (const ArgumentSpec& argument : spec.arguments) {
    const auto* buffer = std::get_if<BufferSpec>(&argument);
    if (buffer == nullptr) {
      launch.arguments.push_back(std::get<Argument>(argument));
      continue;
    }
    auto& memory = memories[launch.arguments.size()];
    memory = device.allocate(buffer->count * size_of(buffer->array.type));
    if (buffer->array.bytes.empty()) memory->poison();
    memory->write(0, buffer->array.bytes);
    launch.arguments.emplace_back(Region{memory.get(), 0, memory->bytes(), buffer->array.type});
  }

  const Timing timing = device.queue().run({.commands = {launch}, .timestamps = true});
  if (!device.info().emulated()) run.timing = timing;
  run.inspection = device.take_inspection();
  for (const auto& [index, memory] : memories) {
    const std::size_t parameter = spec.backend == Backend::vulkan ? run.buffers.size() : index;
    run.buffers.push_back(head_of(std::get<BufferSpec>(spec.arguments[index]), *memory, index));
    run.buffers.back().name = kernel->signature().parameters.at(parameter).name;
  }
  for (const auto& [index, file] : spec.saves) {
    const NumpyArray& given = std::get<BufferSpec>(spec.arguments[index]).array;
    NumpyArray array{given.type, given.shape, std::vector<std::byte>(memories[index]->bytes())};
    memories[index]->read(0, array.bytes);
    save_npy(file, array);
  }
}

KernelRun try_kernel(const Options& options, bool inspect) {
  const LaunchSpec spec = read_launch(options, inspect ? kInspectLimits : kRunLimits);
  std::vector<fs::path> outputs{options.html};
  for (const auto& [index, file] : spec.saves) outputs.emplace_back(file);
  writable_outputs(outputs, {options.file});

  DeviceOptions wanted = options.device;
  wanted.inspect = inspect;
  wanted.subgroup_size = spec.subgroup_size;
  const std::unique_ptr<Device> device = open_isolated(spec.backend, wanted);
  if (const std::string fault = shape_fault(spec.shape, device->info()); !fault.empty()) {
    throw InputError(fault + " Choose a launch within that limit.");
  }

  KernelRun run{spec.source.file, spec.shape, device->info(), inspect};
  try {
    launch(spec, *device, run);
  } catch (const KernelError& error) {
    run.inspection.findings = error.findings();
  }
  run.output = device->take_output();
  return run;
}

bool is_cuda_program(const Options& options) {
  const std::optional<Backend> by_name =
      backend_of_extension(fs::path(options.file).extension().string());
  const bool is_cuda = options.backends.empty()
                           ? by_name == Backend::cuda
                           : options.backends == std::vector{Backend::cuda} &&
                                 by_name.value_or(Backend::cuda) == Backend::cuda;
  return is_cuda && cudart::is_whole_program(read_text(options.file));
}

ExitCode try_file(const Options& options, const ProgramWords& words, bool inspect) {
  writable_outputs({options.html}, {options.file});
  const bool is_program = is_cuda_program(options);
  if (!is_program && !(words.include_folders.empty() && words.arguments.empty())) {
    throw InputError(fmt::format(
        "{} is only for a CUDA program with a main(). A kernel takes --arg, and includes files "
        "from its own folder.",
        words.arguments.empty() ? "-I"
                                : fmt::format("an argument such as \"{}\"", words.arguments[0])));
  }
  KernelRun run = is_program ? try_program(options, words, inspect) : try_kernel(options, inspect);
  for (Finding& finding : run.inspection.findings) {
    if (finding.place.file.empty()) finding.place.file = run.file;
  }

  if (!options.html.empty()) write_atomically(options.html, annotated_source_html(run));
  print(options.json ? file_run_json(run) : render_kernel_run(run, Style::of(STDOUT_FILENO)));
  return run.has_failed() ? kKernelFailed : kPassed;
}

}  // namespace

ExitCode inspect_file(const Options& options, const ProgramWords& words) {
  return try_file(options, words, true);
}

ExitCode run_file(const Options& options, const ProgramWords& words) {
  return try_file(options, words, false);
}

}  // namespace lockstep::cli
