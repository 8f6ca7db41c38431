#include "host/run/executable.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "findings/compiler_log.hpp"
#include "host/build/build.hpp"
#include "host/run/precompiled.hpp"
#include "support/disk.hpp"
#include "support/errors.hpp"
#include "support/job.hpp"
#include "support/text.hpp"

namespace lockstep::programs {
namespace {

constexpr std::size_t kMaxShaderBytes = std::size_t{16} << 20;
constexpr std::size_t kMaxCallers = 96;
// The first compile after an upgrade, on a slow machine, must not count against the learner.
constexpr double kLeastCompileSeconds = 60;

std::string text_of(const fs::path& file) {
  try {
    return read_text(file);
  } catch (const InputError& error) {
    throw KernelError(Finding{.kind = FindingKind::compile_error,
                              .place = {display_path(file)},
                              .title = "the file cannot be read",
                              .detail = capitalised(error.what()),
                              .cure = "`lockstep init` brings back a starter that is missing."});
  }
}

/// "1,\n2,\n", which can stand between the braces of an array.
template <class Number>
std::string listed(const std::string& bytes) {
  std::string list;
  for (std::size_t at = 0; at + sizeof(Number) <= bytes.size(); at += sizeof(Number)) {
    Number number = 0;
    std::memcpy(&number, &bytes[at], sizeof number);
    list += fmt::format("{},\n", +number);
  }
  return list;
}

void require_finished(const Ending& ending, const fs::path& file) {
  if (ending.limit != Ending::Limit::time && ending.limit != Ending::Limit::memory) return;
  throw KernelError(
      Finding{.kind = FindingKind::compile_error,
              .place = {display_path(file)},
              .title = "the compiler ran out of time or memory",
              .cure = "Look for a template, a macro or an #include that never ends."});
}

/// The line in `source` that a log blames, for an error inside a library's template.
std::uint32_t first_line_named(std::string_view log, const fs::path& source) {
  for (const std::string& line : split(log, '\n')) {
    const std::string start = source.string() + ':';
    if (line.starts_with(start) && !contains(line, "warning:")) {
      return static_cast<std::uint32_t>(std::strtoul(&line[start.size()], nullptr, 10));
    }
  }
  return 0;
}

KernelError host_compile_error(const std::string& log, const fs::path& source) {
  std::vector<Finding> errors =
      compile_error(log + "\nThe compiler failed.", display_path(source)).findings();
  for (Finding& error : errors) error.cure.clear();  // Those are meant for kernels.
  Finding& first = errors.front();
  if (first.place.file.starts_with("/usr/")) {
    first.detail =
        fmt::format("The compiler met this in {}, on behalf of your line.", first.place.file);
    first.place = {display_path(source), first_line_named(log, source)};
    errors.resize(1);
  }
  return KernelError(errors);
}

}  // namespace

std::vector<fs::path> program_files(Backend backend, const fs::path& folder) {
  std::vector<fs::path> files{folder / program_file_name(backend)};
  for (const fs::path& file : sorted_entries(folder)) {
    const bool is_hidden = file.filename().string().starts_with('.');
    if (backend != Backend::cuda && !is_hidden && file.extension() == words(backend).extension) {
      files.push_back(file);
    }
  }
  return files;
}

Executable::Executable(Backend backend, const fs::path& folder, Flavour flavour,
                       double timeout_seconds, const Needs& needs)
    : backend_(backend),
      flavour_(flavour),
      timeout_seconds_(std::max(timeout_seconds, kLeastCompileSeconds)),
      source_(fs::absolute(folder / program_file_name(backend)).lexically_normal()),
      link_options_(link_options_for(needs.libraries, backend)) {
  if (needs.mpi) {
    const OpenMpi& mpi = mpi_.emplace();
    include_folders_ = mpi.include_folders();
    std::ranges::copy(mpi.link_options(), std::back_inserter(link_options_));
  }
  const std::string text = text_of(source_);
  if (backend == Backend::cuda) {
    file_ = cudart::build_program(
        {.source = source_,
         .include_folders = include_folders_,
         .defines =
             needs.mpi ? std::vector<std::string>{kWithoutMpiClasses} : std::vector<std::string>(),
         .target = flavour == Flavour::for_nvidia ? cudart::Target::gpu : cudart::Target::emulator,
         .watch_host = flavour == Flavour::quick_to_build,
         .timeout_seconds = timeout_seconds_,
         .link_options = link_options_},
        scratch_.path());
    warnings_ = cudart::build_warnings(file_);
    return;
  }
  for (const fs::path& file : program_files(backend, source_.parent_path())) {
    if (file != source_) add_kernel(file);
  }
  compile(text);
}

void Executable::add_kernel(const fs::path& file) {
  if (backend_ == Backend::opencl) {
    const std::string name = file.filename();
    kernels_[name] = text_of(file);
    write_atomically(scratch_.path() / (name + ".inc"), listed<std::uint8_t>(kernels_[name]));
    return;
  }
  const fs::path glslc = find_program({"glslc"});
  if (glslc.empty())
    throw Unavailable("glslc is missing. Install it with: sudo apt-get install glslc");
  const Ending ending =
      supervise({.command = {glslc, "-fshader-stage=compute", "--target-env=vulkan1.1", "-g", "-I",
                             file.parent_path(), "-o", "shader", "-"},
                 .folder = scratch_.path(),
                 .readable = {file.parent_path()},
                 .input = text_of(file),
                 .timeout_seconds = timeout_seconds_});
  require_finished(ending, file);
  if (!ending.succeeded())
    throw compile_error(ending.output + "\nglslc failed.", display_path(file));
  const std::string name = file.stem().string() + ".spv";
  kernels_[name] = read_left_file(scratch_.path() / "shader", kMaxShaderBytes).value_or("");
  write_atomically(scratch_.path() / (name + ".inc"), listed<std::uint32_t>(kernels_[name]));
}

void Executable::compile(const std::string& text) {
  const fs::path clang = find_program({"clang++-19", "clang++"});
  if (clang.empty()) {
    throw Unavailable(
        "this lesson needs a C++ compiler. Install it with: sudo apt-get install clang-19");
  }
  const bool is_quick = flavour_ == Flavour::quick_to_build;
  // Not every addr2line reads clang's DWARF 5.
  const std::vector<std::string> compiler{clang, "-std=c++20", is_quick ? "-O0" : "-O2",
                                          "-w",  "-gdwarf-4",  "-gline-tables-only"};
  const fs::path headers = is_quick ? precompiled_headers(backend_, compiler, text) : fs::path();
  // The source comes as input, so that it finds our .inc files and no stale ones beside it.
  Job job{.command = compiler,
          .folder = scratch_.path(),
          .readable = {source_.parent_path()},
          .environment = {"TMPDIR=" + scratch_.path().string()},
          .input = text,
          .timeout_seconds = timeout_seconds_};
  job.command.insert(job.command.end(),
                     {"-ferror-limit=8", "-iquote", source_.parent_path(), "-x", "c++", "-", "-o",
                      file_, backend_ == Backend::opencl ? "-lOpenCL" : "-ldl"});
  if (mpi_) job.command.insert(job.command.end(), {"-D", kWithoutMpiClasses});
  for (const fs::path& folder : include_folders_) {
    job.command.insert(job.command.end(), {"-isystem", folder});
    job.readable.push_back(folder);
  }
  std::ranges::copy(link_options_, std::back_inserter(job.command));
  Job quicker = job;
  if (!headers.empty()) {
    quicker.command.insert(quicker.command.end(), {"-include-pch", headers});
    quicker.readable.push_back(headers.parent_path());
  }
  Ending ending = supervise(quicker);
  const auto says = [&](std::string_view part) { return contains(ending.output, part); };
  if (!ending.succeeded() && !headers.empty() &&
      (says("precompiled") || says("PCH") || says("AST file"))) {
    std::error_code ignored;
    fs::remove(headers, ignored);  // They are stale or damaged, and will be made again.
    ending = supervise(job);
  }
  require_finished(ending, source_);
  if (ending.succeeded()) return;
  require_disk_room();
  cudart::require_host_toolchain(clang);
  // A program can make the log say anything, so only one of our own shows what the machine lacks.
  const auto lacks_the_api = [&] {
    job.input =
        fmt::format("#if !__has_include(<{}>)\n#error\n#endif\nint main() {{}}\n",
                    backend_ == Backend::opencl ? "CL/opencl.hpp" : "vulkan/vulkan_raii.hpp");
    return !supervise(job).succeeded();
  };
  if ((says("file not found") || says("cannot find -l")) && lacks_the_api()) {
    throw Unavailable(fmt::format(
        "this lesson needs {}'s headers. Install them with: sudo apt-get install {}",
        words(backend_).title,
        backend_ == Backend::opencl ? "ocl-icd-opencl-dev opencl-clhpp-headers" : "libvulkan-dev"));
  }
  throw host_compile_error(replace_all(ending.output, kSourceAlias, source_.string()), source_);
}

std::vector<Place> Executable::locate(const record::Origin& origin) const {
  const std::string shown = display_path(source_);
  if (origin.line != 0) return {{shown, origin.line}};
  if (origin.callers.empty()) return {};
  const ScratchFolder folder;
  Job job{.command = {"addr2line", "--inlines", "--basenames", "--exe", file_},
          .folder = folder.path(),
          .readable = {scratch_.path()}};
  for (std::size_t i = 0; i < std::min(origin.callers.size(), kMaxCallers); ++i) {
    job.command.push_back(fmt::format("{:#x}", origin.callers[i]));
  }
  std::vector<Place> places;
  for (const std::string& line : split(supervise(job).output, '\n')) {
    const std::string name = line.substr(0, line.find(':'));
    if (name == line || (name != kSourceAlias && name != source_.filename())) continue;
    const Place place{
        shown, static_cast<std::uint32_t>(std::strtoul(&line[name.size() + 1], nullptr, 10))};
    if (place.line != 0 && std::ranges::count(places, place) == 0) places.push_back(place);
  }
  return places;
}

Place Executable::find_line(std::string_view text) const {
  for (const fs::path& file : program_files(backend_, source_.parent_path())) {
    const std::vector<std::string> lines = split(text_of(file), '\n');
    const auto found = std::ranges::find(lines, text);
    if (found == lines.end()) continue;
    return {display_path(file), static_cast<std::uint32_t>(found - lines.begin() + 1)};
  }
  return {};
}

}  // namespace lockstep::programs
