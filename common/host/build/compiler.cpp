#include "host/build/compiler.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <span>

#include "findings/compiler_log.hpp"
#include "host/build/sources.hpp"
#include "support/disk.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep::cudart {
namespace {

constexpr int kNotFound = 127;

/// How the names of the toolkit's headers begin, and of what the emulator lacks of its API.
constexpr std::array kAbsentHeaders{
    "thrust/",  "cub/",  "cuda/", "cuda_", "cublas", "curand", "cufft", "cusp",
    "cusolver", "cudnn", "nvrtc", "nvtx",  "nccl",   "nvml",   "npp",   "cooperative_groups/",
    "GL/"};
constexpr std::array kAbsentNames{"cudaGraph", "cudaBind",    "cudaLibXt",
                                  "__cvta",    "cudaMipmap",  "cudaMallocMipmap",
                                  "cudaIpc",   "cudaMemPool", "cudaLaunchConfig",
                                  "cublas",    "CUBLAS_",     "CUBLASLT_",
                                  "curand",    "CURAND_",     "cufft",
                                  "texture'",  "tex2DLod",    "tex2Dgather",
                                  "nvrtc",     "CU_",         "CUmem",
                                  "CUjit",     "CUlink",      "CUarray",
                                  "CUtex",     "cuMem",       "cuLink",
                                  "cuCtx",     "cuTex",       "cuArray",
                                  "cuDevice",  "cuModule"};

bool begins_with_any(std::string_view name, std::span<const char* const> starts) {
  return std::ranges::any_of(starts, [&](const char* start) { return name.starts_with(start); });
}

void refuse_as_absent(Finding& error, const std::string& name) {
  error.kind = FindingKind::unsupported;
  error.title = fmt::format("the emulator does not have `{}`", name);
  error.cure =
      "This program needs a GPU and nvcc. docs/cuda-programs.md lists what the emulator has.";
}

/// A header that the emulator lacks may still be found among the toolkit's, where it clashes with
/// ours. The log then leads from the user's #include to that header.
std::optional<Finding> toolkit_header(const std::string& log) {
  constexpr std::string_view kIncluded = "In file included from ";
  Place including;
  for (const std::string& line : split(log.substr(0, log.find(" error: ")), '\n')) {
    const bool is_step = line.starts_with(kIncluded);
    const std::vector<std::string> parts = split(line.substr(is_step ? kIncluded.size() : 0), ':');
    if (parts.size() < 2) continue;
    const fs::path file = parts[0];
    for (fs::path folder = file.parent_path(); including.line != 0 && folder.has_relative_path();
         folder = folder.parent_path()) {
      // Debian keeps them among the system's headers, whose errors are not the toolkit's.
      const std::string name = file.lexically_relative(folder);
      if (!is_toolkit_folder(folder) ||
          (folder == "/usr/include" && !name.starts_with("cu") && !name.starts_with('n')))
        continue;
      Finding finding{.place = including, .code = FindingCode::missing_header};
      refuse_as_absent(finding, name);
      return finding;
    }
    including = {
        display_path(file),
        is_step ? static_cast<std::uint32_t>(std::strtoul(parts[1].c_str(), nullptr, 10)) : 0};
  }
  return std::nullopt;
}

/// Tells a program that is wrong from one that needs more than the emulator has.
void explain(Finding& error, Target target) {
  const std::size_t quote = error.label.find('\'');
  const std::string name = quote == std::string::npos ? "" : error.label.substr(quote + 1);
  const bool is_header = error.code == FindingCode::missing_header;
  const bool is_unknown = contains(error.label, "undeclared identifier") ||
                          contains(error.label, "unknown type name") ||
                          contains(error.label, "no template named");
  if (is_header) error.cure = "If the header is in another folder, name that folder with -I.";
  if (is_header && name.starts_with("mpi.h"))
    error.cure = "Install Open MPI with: sudo apt-get install libopenmpi-dev openmpi-bin";
  if (target == Target::gpu) return;
  if (contains(error.label, "the emulator does not have")) error.kind = FindingKind::unsupported;
  const bool sounds_built_in =
      name.starts_with("cuda") || (name.starts_with("__") && error.cure.empty());
  if ((is_unknown && sounds_built_in) || contains(error.label, "in 'cudaDeviceProp'"))
    error.cure =
        "If that is spelt as CUDA spells it, the emulator lacks it: see docs/cuda-programs.md.";
  for (const char* library : {"cuda", "thrust", "cub"}) {
    if (!contains(error.label, fmt::format("in namespace '{}", library))) continue;
    error.cure =
        "If that is spelt right, it is newer than the emulator's Thrust, CUB and libcu++, which "
        "are the system's packages.";
  }
  if (error.label.starts_with("reference to __global__ function") &&
      !contains(error.label, "__host__")) {
    error.kind = FindingKind::unsupported;
    error.title = "the emulator cannot follow a kernel that launches a kernel";
    error.cure = "Launch both from the host.";
  }
  if (name.starts_with("cuda") && contains(error.label, "no matching function") &&
      contains(error.cure, "`__device__`")) {
    error.kind = FindingKind::unsupported;
    error.title = "the emulator cannot follow a kernel that calls CUDA's runtime";
    error.cure = "Make the call on the host.";
  }

  if (is_header ? begins_with_any(name, kAbsentHeaders)
                : is_unknown && begins_with_any(name, kAbsentNames)) {
    refuse_as_absent(error, name.substr(0, name.find('\'')));
  }
}

std::optional<Finding> link_error(std::string_view log, const std::string& file, Target target) {
  constexpr std::string_view kMarker = "undefined reference to `";
  const std::size_t at = log.find(kMarker);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view rest = log.substr(at + kMarker.size());
  const std::string name(rest.substr(0, rest.find("'\n")));
  Finding finding{
      .kind = FindingKind::compile_error,
      .place = {file},
      .title = "link error",
      .label = fmt::format("`{}` is never defined", name),
      .cure = "Name every source file of the program, as in `lockstep run main.cu more.cpp`."};
  // The toolkit's own header, found on the system's path, may have declared it.
  if (target == Target::emulator && !contains(name, "(") && begins_with_any(name, kAbsentNames))
    refuse_as_absent(finding, name);
  const std::string named = fs::path(file).filename().string() + ':';
  const std::size_t line = log.rfind(named, at);
  if (line != std::string_view::npos) {
    finding.place.line = static_cast<std::uint32_t>(
        std::strtoul(std::string(log.substr(line + named.size(), 9)).c_str(), nullptr, 10));
  }
  return finding;
}

Job job_for(const std::vector<std::string>& command, const BuildRequest& request,
            const fs::path& folder) {
  Job job{.command = command,
          .writable = {folder},
          .environment = {"LC_ALL=C", "TMPDIR=" + folder.string()},
          .timeout_seconds = request.timeout_seconds};
  for (const fs::path& each : request.sources())
    job.readable.push_back(fs::absolute(each).parent_path());
  for (const fs::path& each : request.include_folders) job.readable.push_back(fs::absolute(each));
  return job;
}

}  // namespace

void require_host_toolchain(const std::string& compiler) {
  if (run_command({compiler, "-x", "c++", "-", "-o", "/dev/null"},
                  "#include <cstdio>\nint main() {}")
          .exit_code == 0) {
    return;
  }
  throw Unavailable(
      "a whole program needs the C++ library's headers and a linker, which this machine lacks. "
      "They "
      "come with g++: install that, or on a cluster load its module.");
}

Compiler::Compiler(const std::vector<std::string>& command, const BuildRequest& request,
                   const fs::path& folder)
    : program_(command.front()), request_(&request), job_(job_for(command, request, folder)) {}

std::string Compiler::finish() {
  const std::string file = display_path(request_->source);
  const Ending ending = job_.finish();
  if (ending.succeeded()) return ending.output;
  if (ending.limit == Ending::Limit::time || ending.limit == Ending::Limit::memory) {
    throw KernelError(Finding{
        .kind = FindingKind::hang,
        .place = {file},
        .title =
            ending.limit == Ending::Limit::time
                ? fmt::format("the compiler did not finish in {:g} s", request_->timeout_seconds)
                : fmt::format("the compiler took more than {}", in_bytes(kMaxMemoryBytes)),
        .cure = "Look for a template or a macro that never stops growing.",
        .code = FindingCode::time_limit});
  }
  if (WIFEXITED(ending.status) && WEXITSTATUS(ending.status) == kNotFound) {
    throw Unavailable(fmt::format("cannot start {}. {}", program_,
                                  request_->target == Target::gpu
                                      ? "Install the CUDA Toolkit."
                                      : "Install it with: sudo apt-get install clang-19"));
  }

  const std::string& log = ending.output;
  require_disk_room();
  if (request_->target == Target::emulator) require_host_toolchain(program_);
  if (trim(log).empty())
    throw MachineError(fmt::format("{} stopped without saying why.", program_));
  if (const std::optional<Finding> unlinked = link_error(log, file, request_->target))
    throw KernelError(*unlinked);
  const std::optional<Finding> foreign = toolkit_header(log);
  if (foreign && request_->target == Target::emulator) throw KernelError(*foreign);
  std::vector<Finding> errors = compile_error(log, file).findings();
  for (Finding& error : errors) explain(error, request_->target);
  // The rest follow from what is missing.
  if (errors.front().kind == FindingKind::unsupported) errors.resize(1);
  throw KernelError(errors);
}

}  // namespace lockstep::cudart
