#include "host/run/run.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

#include "host/build/layers.hpp"
#include "host/order/activity.hpp"
#include "host/run/validation.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/text.hpp"

namespace lockstep::programs {
namespace {

constexpr const char* kEstimatesFile = ".estimates";
// It saves PoCL a compile.
constexpr const char* kNoSpecialisation = "POCL_WORK_GROUP_SPECIALIZATION=0";
constexpr std::uint64_t kMaxKernelSteps = 4'000'000;

std::string record_file(std::size_t rank) { return fmt::format("calls-{}.jsonl", rank); }
std::string validation_log_file(std::size_t rank) { return fmt::format("validation-{}.log", rank); }
std::string validation_settings_file(std::size_t rank) {
  return fmt::format("vk_layer_settings-{}.txt", rank);
}

std::string inherited(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

std::string in_turn(const std::string& first, const std::string& second) {
  return first.empty() || second.empty() ? first + second : first + ':' + second;
}

/// When MPI hands memory back and a command has it, the wait that is missing is MPI's.
void explain_loan_to_mpi(Finding& race, const fs::path& source) {
  const std::vector<std::string> lines = split(read_text(source), '\n');
  if (race.place.line == 0 || race.place.line > lines.size()) return;
  const std::string& line = lines[race.place.line - 1];
  if (!contains(line, "MPI_Wait") && !contains(line, "MPI_Test")) return;
  race.title = "a message's memory is used before the wait for it";
  race.label = "MPI has the memory until here";
  race.detail =
      "`MPI_Irecv` and `MPI_Isend` only start a message. The device was given the same memory "
      "before the message had ended.";
  race.cure = "Wait for the message first, and give the device its command afterwards.";
}

}  // namespace

Run::Run(const Executable& executable, const RunRequest& request)
    : executable_(executable), timeout_seconds_(request.timeout_seconds) {
  for (const auto& [name, content] : request.files)
    write_atomically(folder_.path() / name, content);
  std::vector<std::vector<std::string>> commands;
  for (std::size_t rank = 0; rank < request.ranks; ++rank) {
    commands.push_back(command_for(request, rank));
    if (executable.backend() != Backend::vulkan) continue;
    write_atomically(folder_.path() / validation_settings_file(rank),
                     validation_settings(validation_log_file(rank)));
  }
  Job job{.command = commands.at(0),
          .folder = folder_.path(),
          .readable = {executable.build_folder(), executable.source().parent_path()},
          .timeout_seconds = request.timeout_seconds};
  if (executable.mpi() != nullptr) executable.mpi()->launch(job, commands);
  if (request.progress) {
    job.meanwhile = [&] {
      request.progress(std::ranges::count_if(
          read_history(0).tasks(), [](const Task& task) { return task.is(record::Work::kernel); }));
    };
  }
  ending_ = supervise(job);
  // mpirun reports a signal that ends a rank as a shell does.
  const int signal = WIFEXITED(ending_.status) ? WEXITSTATUS(ending_.status) - 128 : 0;
  if (executable.mpi() != nullptr && signal > 0 && signal < NSIG)
    ending_.status = W_EXITCODE(0, signal);
  for (std::size_t rank = 0; rank < request.ranks; ++rank) histories_.push_back(read_history(rank));
}

std::vector<std::string> Run::command_for(const RunRequest& request, std::size_t rank) const {
  // By way of env, so that the observers are loaded into the program alone.
  std::vector<std::string> command{"env"};
  if (executable_.flavour() == Flavour::for_nvidia) {
    // No observer is there to end it with this process.
    command = {"setpriv", "--pdeathsig", "KILL"};
  } else {
    std::ranges::copy(
        request.inspects_kernels ? inspecting_environment() : environment(request.mode, rank),
        std::back_inserter(command));
  }
  if (!request.estimates.cards.empty()) {
    const cudart::RunSettings settings{.report = folder_.path() / kEstimatesFile,
                                       .estimates = request.estimates};
    std::ranges::copy(settings.environment(), std::back_inserter(command));
  }
  command.push_back(executable_.file());
  std::ranges::copy(request.arguments, std::back_inserter(command));
  return command;
}

Estimates Run::estimates() const {
  return cudart::read_report(folder_.path() / kEstimatesFile).estimates;
}

std::vector<std::string> Run::environment(record::Mode mode, std::size_t rank) const {
  constexpr std::array kModes{"free", "strict", "idle"};
  const bool is_opencl = executable_.backend() == Backend::opencl;
  std::vector<std::string> entries{
      fmt::format("{}={}", record::kRecordVariable, (folder_.path() / record_file(rank)).string()),
      fmt::format("{}={}", record::kModeVariable, kModes.at(static_cast<std::size_t>(mode))),
      // LD_PRELOAD cannot hold a path with a space in it.
      "LD_LIBRARY_PATH=" + in_turn(installation_root() / "lib", inherited("LD_LIBRARY_PATH")),
      fmt::format("LD_PRELOAD=liblockstep_io_observer.so{}",
                  is_opencl ? ":liblockstep_cl_observer.so" : "")};
  if (is_opencl && executable_.flavour() == Flavour::quick_to_build) {
    entries.emplace_back(kNoSpecialisation);
  }
  if (executable_.backend() != Backend::vulkan) return entries;
  // The second name counts only where the first fails, for lack of the validation layer.
  entries.emplace_back(
      "VK_INSTANCE_LAYERS=VK_LAYER_LOCKSTEP_validated_observer:VK_LAYER_LOCKSTEP_observer");
  entries.push_back("VK_LAYER_SETTINGS_PATH=" +
                    (folder_.path() / validation_settings_file(rank)).string());
  std::ranges::copy(foreign::vulkan_layer_paths(), std::back_inserter(entries));
  return entries;
}

History Run::read_history(std::size_t rank) const {
  const std::string lines = file(record_file(rank), record::kMaxRecordBytes).value_or("");
  try {
    if (lines.size() == record::kMaxRecordBytes) throw InputError("it is too long");
    return History(record::decode(lines));
  } catch (const InputError& error) {
    throw KernelError(Finding{.kind = FindingKind::unsupported,
                              .title = "the record of the program's calls cannot be used",
                              .label = error.what(),
                              .cure = "Look for a loop that issues commands without end, or a "
                                      "write through a wild pointer."});
  }
}

Hazards Run::hazards(std::size_t rank) const {
  return {history(rank), executable_.backend(),
          [this](const record::Origin& origin) { return executable_.locate(origin); }};
}

std::optional<std::string> Run::file(const std::string& name, std::size_t max_bytes) const {
  return read_left_file(folder_.path() / name, max_bytes);
}

bool Run::was_validated() const { return file(validation_log_file(0), 0).has_value(); }

std::optional<Finding> Run::in_any_rank(
    const std::function<std::optional<Finding>(std::size_t rank)>& look) const {
  for (std::size_t rank = 0; rank < ranks(); ++rank) {
    std::optional<Finding> found = look(rank);
    if (!found) continue;
    if (found->code == FindingCode::with_host && executable_.mpi() != nullptr)
      explain_loan_to_mpi(*found, executable_.source());
    return found;
  }
  return std::nullopt;
}

/// Each rank has said where it waits. One finding shows them all.
std::optional<Finding> Run::deadlock() const {
  std::optional<Finding> all;
  for (std::size_t rank = 0; rank < ranks(); ++rank) {
    const std::optional<Finding> own = objection_of(rank);
    if (!own || own->title != record::kDeadlockTitle) return std::nullopt;
    if (all) {
      all->related.push_back({own->place, own->label});
    } else {
      all = own;
    }
  }
  return all;
}

std::optional<Finding> Run::objection() const {
  if (executable_.mpi() != nullptr) {
    if (std::optional<Finding> stuck = deadlock()) return stuck;
  }
  return in_any_rank([this](std::size_t rank) { return objection_of(rank); });
}

std::optional<Finding> Run::objection_of(std::size_t rank) const {
  std::optional<Finding> fault = hazards(rank).fault();
  if (auto invalid =
          validation_finding(file(validation_log_file(rank), kMaxOutputBytes).value_or(""))) {
    if (fault && fault->code == FindingCode::left_to_validation) {
      invalid->place = fault->place;
      invalid->related = fault->related;
    }
    return invalid;
  }
  if (!fault || fault->code == FindingCode::left_to_validation) return std::nullopt;
  if (fault->code == FindingCode::quoted_line && !fault->picture.empty()) {
    if (const Place place = executable_.find_line(fault->picture[0]); place.line != 0) {
      fault->place = place;
      fault->picture.clear();
      fault->related.clear();
    }
  }
  confine(*fault);
  return fault;
}

/// Findings are shown with their lines, so a program must not get to name just any file.
void Run::confine(Finding& finding) const {
  const auto keep_own = [&](Place& place) {
    const fs::path named = fs::absolute(place.file.empty() ? "/" : place.file).lexically_normal();
    const bool is_own = named.parent_path() == executable_.source().parent_path();
    place = is_own ? Place{display_path(named), place.line, place.column} : Place{};
  };
  keep_own(finding.place);
  for (Related& related : finding.related) keep_own(related.place);
}

std::vector<std::string> Run::inspecting_environment() const {
  std::vector<std::string> entries =
      foreign::layered_environment({folder_.path(), true, kMaxKernelSteps});
  entries.push_back(fmt::format("{}={}", foreign::kSourceFolderVariable,
                                executable_.source().parent_path().string()));
  entries.emplace_back(kNoSpecialisation);
  return entries;
}

std::vector<Finding> Run::kernel_findings() const {
  std::vector<Finding> own;
  for (auto& [api, report] : foreign::read_reports(folder_.path())) {
    if (!report.machine_fault.empty()) throw Unavailable(report.machine_fault);
    for (Finding& finding : report.inspection.findings) {
      confine(finding);
      if (finding.place.line == 0 || severity_of(finding.kind) == Severity::advice) continue;
      if (finding.kind == FindingKind::unsupported) throw Unavailable(finding.title + '.');
      own.push_back(std::move(finding));
    }
  }
  return own;
}

std::optional<Finding> Run::bad_ending() const {
  Finding finding{.kind = FindingKind::crash};
  if (ending_.limit == Ending::Limit::time) {
    finding.kind = FindingKind::hang;
    finding.code = FindingCode::time_limit;
    finding.title =
        fmt::format("the program was still running after {}", in_seconds(timeout_seconds_));
    finding.cure =
        "Look for a loop that never ends, or a wait for work that was never submitted. On a slow "
        "machine, allow more with --timeout.";
  } else if (ending_.limit == Ending::Limit::output) {
    finding.title = fmt::format("the program printed more than {}", in_bytes(kMaxOutputBytes));
  } else if (ending_.limit == Ending::Limit::memory) {
    finding.title =
        fmt::format("the program took more than {} of memory", in_bytes(kMaxMemoryBytes));
  } else if (WIFSIGNALED(ending_.status)) {
    finding.title = fmt::format("the program crashed ({})", ::strsignal(WTERMSIG(ending_.status)));
    finding.cure =
        "The usual causes are a size that is too great, an object that was never made or is "
        "already gone, and a kernel that goes past the end of a buffer.";
  } else if (ending_.status != 0) {
    finding.title =
        fmt::format("the program gave up, with exit code {}", WEXITSTATUS(ending_.status));
    const std::string_view said = trim(ending_.output);
    finding.label = said.substr(said.rfind('\n') + 1).substr(0, 300);
  } else {
    return std::nullopt;
  }
  return finding;
}

}  // namespace lockstep::programs
