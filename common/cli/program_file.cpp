#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>

#include "backends/isolated/isolated.hpp"
#include "cli/context.hpp"
#include "cli/kernel_file.hpp"
#include "cli/launch_spec.hpp"
#include "cudart/builder/build.hpp"
#include "cudart/builder/report.hpp"
#include "support/errors.hpp"
#include "support/process.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace lockstep::cli {
namespace {

constexpr std::size_t kMaxProgramOutput = std::size_t{1} << 20;

/// A temporary folder that goes away after Ctrl-C too: a shell removes it if the pipe closes.
struct BuildFolder {
  TemporaryFolder temporary;
  Pipe lifeline;
  Process janitor{{"/bin/sh", "-c", R"(read -r _; rm -rf -- "$0")", temporary.path()},
                  {.descriptors = {lifeline.exit.get()}, .own_group = true}};
};

cudart::BuildRequest build_request(const Options& options, const ProgramWords& words) {
  const LaunchWords& launch = options.launch;
  if (!(launch.groups + launch.group_size + launch.subgroup_size + launch.kernel).empty() ||
      !launch.constants.empty() || !launch.arguments.empty() || !options.saves.empty()) {
    throw InputError(
        fmt::format("{} has a main(), so it makes its own launches. Give it only -D, -I and "
                    "arguments after --.",
                    options.file));
  }
  cudart::BuildRequest request{.source = options.file};
  for (const std::string& folder : words.include_folders) {
    if (!fs::is_directory(folder)) throw InputError(fmt::format("-I {} names no folder.", folder));
    request.include_folders.emplace_back(folder);
  }
  for (const std::string& define : launch.defines) {
    const auto [name, value] = parse_define(define);
    request.defines.push_back(fmt::format("{}={}", name, value));
  }
  return request;
}

DeviceInfo device_for_program(const Options& options, bool inspect) {
  DeviceOptions wanted = options.device;
  wanted.inspect = inspect;
  DeviceInfo device = open_isolated(Backend::cuda, wanted)->info();
  if (device.emulated() || !wanted.selector.empty() || !cudart::find_nvcc().empty()) return device;
  tell(fmt::format("A program needs nvcc to run on {}, so the emulator runs it.", device.name));
  wanted.selector = "emulator";
  return open_isolated(Backend::cuda, wanted)->info();
}

/// Returns false once there is nothing more for now.
bool collect_output(const Descriptor& pipe, std::string& output) {
  pollfd readable{pipe.get(), POLLIN, 0};
  std::array<char, 65536> chunk{};
  const ssize_t got =
      ::poll(&readable, 1, 0) > 0 ? ::read(pipe.get(), chunk.data(), chunk.size()) : 0;
  if (got <= 0) return false;
  if (output.size() >= kMaxProgramOutput) return true;
  output.append(chunk.data(), static_cast<std::size_t>(got));
  if (output.size() >= kMaxProgramOutput) output += "\n[the rest of the output was dropped]\n";
  return true;
}

/// Gives the status, or nothing if the time ran out.
std::optional<int> run_to_end(const std::vector<std::string>& command, Process::Options how,
                              const Options& options, std::string& output) {
  constexpr double kSecondsBetweenLooks = 0.002;
  const Pipe pipe;
  how.descriptors = {STDIN_FILENO};
  if (options.json) how.descriptors.resize(3, pipe.entrance.get());
  Process process(command, how);
  const Stopwatch stopwatch;
  for (bool has_ended = false; stopwatch.seconds() < options.device.timeout_seconds;) {
    if (collect_output(pipe.exit, output)) continue;
    if (has_ended) return process.wait();
    has_ended = process.ends_within(kSecondsBetweenLooks);
  }
  return std::nullopt;
}

Finding out_of_time(const Options& options, bool inspect) {
  return {
      .kind = FindingKind::hang,
      .title = fmt::format("the program was stopped after {:g} s", options.device.timeout_seconds),
      .detail = inspect ? "The inspector follows some tens of millions of accesses a second." : "",
      .cure =
          "Look for a loop that never ends. If the work really takes this long, make the sizes "
          "smaller or raise --timeout."};
}

void build_and_run(const Options& options, const ProgramWords& words, cudart::BuildRequest request,
                   KernelRun& run) {
  const BuildFolder build;
  const fs::path& folder = build.temporary.path();
  request.target = run.device.emulated() ? cudart::Target::emulator : cudart::Target::gpu;
  std::vector<std::string> command{cudart::build_program(request, folder)};
  command.insert(command.end(), words.arguments.begin(), words.arguments.end());

  const cudart::RunSettings settings{folder / "report", run.inspected, options.device.max_steps};
  Process::Options how{.environment = settings.environment(),
                       .confinement = Confinement{{}, {folder, fs::current_path()}}};
  if (run.device.is_gpu() && !options.device.selector.empty() &&
      std::getenv("CUDA_VISIBLE_DEVICES") == nullptr)
    how.environment.push_back("CUDA_VISIBLE_DEVICES=" + split(run.device.id, ':').back());
  const std::optional<int> status = run_to_end(command, how, options, run.output);

  cudart::Report report = cudart::read_report(settings.report);
  if (!report.machine_fault.empty()) throw MachineError(report.machine_fault);
  run.inspection = std::move(report.inspection);
  run.program = {report.launches,
                 status && WIFEXITED(*status) ? std::optional(WEXITSTATUS(*status)) : std::nullopt};
  if (has_error(run.inspection.findings)) return;
  if (!status) throw KernelError(out_of_time(options, run.inspected));
  if (!WIFSIGNALED(*status)) return;
  throw KernelError(Finding{
      .kind = FindingKind::crash,
      .title = "the program crashed",
      .detail = fmt::format("It ended with: {}.", lowercase(::strsignal(WTERMSIG(*status)))),
      .cure = run.inspected ? "" : "`lockstep inspect` on this file may name the line."});
}

}  // namespace

KernelRun try_program(const Options& options, const ProgramWords& words, bool inspect) {
  const cudart::BuildRequest request = build_request(options, words);
  KernelRun run{.file = display_path(options.file),
                .device = device_for_program(options, inspect),
                .inspected = inspect,
                .program = KernelRun::Program{}};
  try {
    build_and_run(options, words, request, run);
  } catch (const KernelError& error) {
    run.inspection.findings = error.findings();
  }
  return run;
}

}  // namespace lockstep::cli
