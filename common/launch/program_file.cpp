#include "launch/program_file.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstring>

#include "backends/isolated/isolated.hpp"
#include "host/build/build.hpp"
#include "host/build/report.hpp"
#include "host/build/sources.hpp"
#include "launch/launch_spec.hpp"
#include "support/errors.hpp"
#include "support/job.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

cudart::BuildRequest build_request(const FileRequest& request) {
  const LaunchWords& launch = request.launch;
  if (!(launch.groups + launch.group_size + launch.subgroup_size + launch.kernel).empty() ||
      !launch.constants.empty() || !launch.arguments.empty() || !launch.options.empty() ||
      !request.saves.empty()) {
    throw InputError(
        fmt::format("{} has a main(), so it makes its own launches. Give it only -D, -I and "
                    "arguments after --.",
                    request.file));
  }
  cudart::BuildRequest build{.source = request.file};
  build.more_sources.assign(request.program.sources.begin(), request.program.sources.end());
  for (const std::string& folder : request.launch.include_folders) {
    if (!fs::is_directory(folder)) throw InputError(fmt::format("-I {} names no folder.", folder));
    build.include_folders.emplace_back(folder);
  }
  for (const std::string& define : launch.defines) {
    const auto [name, value] = parse_define(define);
    build.defines.push_back(fmt::format("{}={}", name, value));
  }
  return build;
}

bool calls_cuda(std::string_view text) {
  return contains(text, "#include <cu") || contains(text, "cudaMalloc");
}

DeviceInfo device_for_program(const FileRequest& request) {
  DeviceOptions wanted = request.device;
  if (!request.estimates.cards.empty()) wanted.selector = "emulator";
  DeviceInfo device = open_isolated(Backend::cuda, wanted)->info();
  if (device.emulated() || !wanted.selector.empty() || !cudart::find_nvcc().empty()) return device;
  request.notify(
      fmt::format("A program needs nvcc to run on {}, so the emulator runs it.", device.name));
  wanted.selector = "emulator";
  return open_isolated(Backend::cuda, wanted)->info();
}

Finding out_of_time(const FileRequest& request) {
  return {
      .kind = FindingKind::hang,
      .title = fmt::format("the program was stopped after {:g} s", request.device.timeout_seconds),
      .detail = request.device.inspect
                    ? "The inspector follows some tens of millions of accesses a second."
                    : "",
      .cure =
          "Look for a loop that never ends. If the work really takes this long, make the sizes "
          "smaller or raise --timeout.",
      .code = FindingCode::time_limit};
}

void build_and_run(const FileRequest& request, cudart::BuildRequest build, KernelRun& run) {
  const ScratchFolder scratch;
  const fs::path& folder = scratch.path();
  build.target = run.device.emulated() ? cudart::Target::emulator : cudart::Target::gpu;
  cudart::RunSettings settings{folder / "report", run.inspected, request.device.max_steps,
                               request.estimates};
  if (settings.estimates.cards.empty() && !request.device.card.empty()) {
    settings.estimates.cards = {request.device.card};
    settings.only_limits = true;
  }
  Job job{.command = request.program.arguments,
          .writable = {folder, fs::current_path()},
          .environment = settings.environment(),
          .timeout_seconds = request.device.timeout_seconds,
          .manner =
              request.captures_output ? Job::Manner::foreground_captured : Job::Manner::foreground};
  job.command.insert(job.command.begin(), cudart::build_program(build, folder));
  const std::vector<Finding> warnings = cudart::build_warnings(job.command.front());
  if (run.device.is_gpu() && !request.device.selector.empty() &&
      std::getenv("CUDA_VISIBLE_DEVICES") == nullptr)
    job.environment.push_back("CUDA_VISIBLE_DEVICES=" + split(run.device.id, ':').back());
  const Ending ending = supervise(job);
  const int status = ending.status;
  run.output = ending.output;

  cudart::Report report = cudart::read_report(settings.report);
  if (!report.machine_fault.empty()) throw MachineError(report.machine_fault);
  run.inspection = std::move(report.inspection);
  run.estimates = std::move(report.estimates.by_card);
  if (!run.estimates.empty() && !has_error(run.inspection.findings))
    run.inspection.findings = report.estimates.inspection.findings;
  if (run.inspected) {
    std::vector<Finding>& findings = run.inspection.findings;
    findings.insert(std::ranges::find_if_not(findings, is_error, &Finding::kind), warnings.begin(),
                    warnings.end());
  }
  run.program = {report.launches,
                 WIFEXITED(status) ? std::optional(WEXITSTATUS(status)) : std::nullopt};
  if (has_error(run.inspection.findings)) return;
  if (ending.limit == Ending::Limit::time) throw KernelError(out_of_time(request));
  if (!WIFSIGNALED(status)) return;
  throw KernelError(
      Finding{.kind = FindingKind::crash,
              .title = "the program crashed",
              .detail = fmt::format("It ended with: {}.", lowercase(::strsignal(WTERMSIG(status)))),
              .cure = run.inspected ? "" : "`lockstep inspect` on this file may name the line."});
}

}  // namespace

bool is_source_name(const std::string& word) { return cudart::is_source_name(word); }

bool is_cuda_program(const FileRequest& request) {
  const std::optional<Backend> by_name =
      backend_of_extension(fs::path(request.file).extension().string());
  if (!request.program.sources.empty()) return true;
  const bool is_cuda = request.backends.empty()
                           ? by_name == Backend::cuda || (cudart::is_source_name(request.file) &&
                                                          calls_cuda(read_text(request.file)))
                           : request.backends == std::vector{Backend::cuda} &&
                                 by_name.value_or(Backend::cuda) == Backend::cuda;
  if (!is_cuda) return false;
  const std::vector<std::string>& folders = request.launch.include_folders;
  return std::ranges::any_of(
      cudart::texts_of(
          {.source = request.file, .include_folders = {folders.begin(), folders.end()}}),
      [](const auto& file) { return cudart::is_whole_program(file.second); });
}

KernelRun run_program(const FileRequest& request) {
  const cudart::BuildRequest build = build_request(request);
  KernelRun run{.file = display_path(request.file),
                .device = device_for_program(request),
                .inspected = request.device.inspect,
                .program = KernelRun::Program{}};
  try {
    build_and_run(request, build, run);
  } catch (const KernelError& error) {
    run.inspection.findings = error.findings();
  }
  return run;
}

}  // namespace lockstep
