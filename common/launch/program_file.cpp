#include "launch/program_file.hpp"

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "backends/isolated/isolated.hpp"
#include "host/build/build.hpp"
#include "host/build/layers.hpp"
#include "host/build/mpi_options.hpp"
#include "host/build/sources.hpp"
#include "inspect/advice.hpp"
#include "launch/launch_spec.hpp"
#include "spirv/binary.hpp"
#include "support/errors.hpp"
#include "support/job.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

bool has_launch_words(const FileRequest& request) {
  const LaunchWords& launch = request.launch;
  return !(launch.groups + launch.group_size + launch.subgroup_size + launch.kernel).empty() ||
         !launch.constants.empty() || !launch.arguments.empty() || !launch.options.empty() ||
         !request.saves.empty();
}

bool uses_mpi(const cudart::BuildRequest& build) {
  return std::ranges::any_of(cudart::texts_of(build), [](const auto& file) {
    return contains(file.second, "#include <mpi.h>") || contains(file.second, "#include \"mpi.h\"");
  });
}

/// Started without mpirun, the program is the only rank. With no MPI it may still build, if it
/// includes the header under a condition.
void add_mpi(cudart::BuildRequest& build) {
  const std::vector<fs::path> folders = programs::mpi_include_folders();
  if (folders.empty()) return;
  std::ranges::copy(folders, std::back_inserter(build.include_folders));
  build.defines.emplace_back(programs::kWithoutMpiClasses);
  build.link_options = programs::mpi_link_options();
}

cudart::BuildRequest build_request(const FileRequest& request) {
  const LaunchWords& launch = request.launch;
  if (has_launch_words(request)) {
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
  if (uses_mpi(build)) add_mpi(build);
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

Job::Manner manner_for(const FileRequest& request) {
  return request.captures_output ? Job::Manner::foreground_captured : Job::Manner::foreground;
}

/// Throws KernelError if the program ended badly and nothing says why.
void take_result(const FileRequest& request, const Ending& ending, cudart::Report report,
                 const std::vector<Finding>& warnings, KernelRun& run) {
  const int status = ending.status;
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
              .cure = run.inspected || request.file.empty()
                          ? ""
                          : "`lockstep inspect` on this file may name the line."});
}

void build_and_run(const FileRequest& request, cudart::BuildRequest build, KernelRun& run) {
  const ScratchFolder scratch;
  const fs::path& folder = scratch.path();
  build.target = run.device.emulated() ? cudart::Target::emulator : cudart::Target::gpu;
  build.optimise_host = !run.inspected;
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
          .manner = manner_for(request)};
  job.command.insert(job.command.begin(), cudart::build_program(build, folder));
  const std::vector<Finding> warnings = cudart::build_warnings(job.command.front());
  if (run.device.is_gpu() && !request.device.selector.empty() &&
      std::getenv("CUDA_VISIBLE_DEVICES") == nullptr)
    job.environment.push_back("CUDA_VISIBLE_DEVICES=" + split(run.device.id, ':').back());
  const Ending ending = supervise(job);
  run.output = ending.output;

  take_result(request, ending, cudart::read_report(settings.report), warnings, run);
}

/// The reports of a command's processes, as one.
cudart::Report merged_reports(const fs::path& folder, KernelRun& run) {
  cudart::Report whole;
  for (auto& [api, report] : foreign::read_reports(folder)) {
    if (report.launches != 0) run.device.backend = api;
    whole.launches += report.launches;
    whole.machine_fault += report.machine_fault;
    inspect::merge_into(whole.inspection, std::move(report.inspection));
    whole.estimates.by_card.resize(
        std::max(whole.estimates.by_card.size(), report.estimates.by_card.size()));
    for (std::size_t card = 0; card < report.estimates.by_card.size(); ++card) {
      Estimate& part = report.estimates.by_card[card];
      Estimate& sum = whole.estimates.by_card[card];
      part.launches.insert(part.launches.begin(), sum.launches.begin(), sum.launches.end());
      sum = std::move(part);
    }
  }
  std::ranges::stable_sort(whole.inspection.findings, {},
                           [](const Finding& each) { return severity_of(each.kind); });
  return whole;
}

void require_command(const std::string& name) {
  if (contains(name, "/") ? fs::is_regular_file(name) && ::access(name.c_str(), X_OK) == 0
                          : !find_program({name}).empty())
    return;
  std::string remedy = "After -- comes a command, as you would type it in a shell.";
  if (fs::is_regular_file(name)) {
    remedy =
        ::access(name.c_str(), X_OK) == 0
            ? fmt::format("For the one in this folder, write ./{}", name)
            : "Build it first, or put its interpreter before it, as in `-- python3 script.py`.";
  }
  throw InputError(fmt::format("\"{}\" is no program that can be run. {}", name, remedy));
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

KernelRun run_any_command(const FileRequest& request) {
  const std::vector<std::string>& command = request.program.arguments;
  if (has_launch_words(request) || !request.launch.defines.empty() ||
      !request.launch.include_folders.empty())
    throw InputError(
        "a command makes its own launches. Leave out the launch's options, or name a kernel's file "
        "before --.");
  require_command(command.front());
  KernelRun run{.file = join(command, " "),
                .device = list_devices(kEmulatorDriver, Backend::opencl).front(),
                .inspected = request.device.inspect,
                .program = KernelRun::Program{}};
  const ScratchFolder scratch;
  const Ending ending =
      supervise({.command = command,
                 .environment = foreign::layered_environment(
                     {scratch.path(), run.inspected, request.device.max_steps, request.estimates}),
                 .timeout_seconds = request.device.timeout_seconds,
                 .manner = manner_for(request)});
  run.output = ending.output;
  try {
    take_result(request, ending, merged_reports(scratch.path(), run), {}, run);
  } catch (const KernelError& error) {
    run.inspection.findings = error.findings();
  }
  const auto is_in_listing = [](const auto& each) { return spirv::is_listing(each.place.file); };
  if (std::ranges::any_of(run.inspection.findings, is_in_listing) ||
      std::ranges::any_of(run.inspection.costs, is_in_listing) ||
      (!run.estimates.empty() &&
       std::ranges::any_of(run.estimates[0].whole().lines, is_in_listing)))
    request.notify(std::string(spirv::kHowToGetLines));
  if (run.program->launches == 0 && !run.has_failed()) {
    run.inspection.findings.push_back(
        {.kind = FindingKind::unsupported,
         .title = "the command launched no OpenCL or Vulkan kernel",
         .detail = "Or else its OpenCL loader is older than ocl-icd 2.3, and takes no layers.",
         .cure = "For a CUDA program, give the source files in place of the command."});
  }
  return run;
}

}  // namespace lockstep
