#include "host/build/build.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "compute/driver.hpp"
#include "findings/compiler_log.hpp"
#include "host/build/compiler.hpp"
#include "host/build/sources.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace lockstep::cudart {
namespace {

using Words = std::vector<std::string>;

/// The calls that the runtime sees first when it watches the host: runtime/host_hooks.cpp.
constexpr std::string_view kWrapped =
    "malloc calloc realloc free _Znwm _Znam _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm memcpy memmove memset "
    "memcmp bcmp fread fwrite _ZNSi4readEPcl _ZNSo5writeEPKcl";

fs::path log_of(fs::path executable) { return executable += ".log"; }

void append(Words& command, const Words& more) {
  command.insert(command.end(), more.begin(), more.end());
}

/// One source file of a program, on its way through clang.
struct Source {
  fs::path file;
  Language language = Language::cuda;
  std::size_t number = 0;
  /// Options that show clang mended copies of some files, under their own names.
  Words overlay;
};

Words overlay_for(std::map<fs::path, std::string> texts, const fs::path& folder) {
  if (std::ranges::any_of(texts,
                          [](const auto& file) { return contains(file.second, "<cuda/"); })) {
    for (const char* name : {"std/chrono", "std/barrier", "pipeline"}) {
      const fs::path header = fs::path("/usr/include/cuda") / name;
      if (fs::exists(header)) texts[header] = read_text(header);
    }
  }
  nlohmann::json files = nlohmann::json::array();
  for (const auto& [file, text] : texts) {
    const std::string mended = as_clang_spells_it(with_closed_chevrons(text));
    if (mended == text) continue;
    const fs::path copy = unused_name(folder / "mended", "-");
    write_atomically(copy, mended);
    files.push_back(
        {{"type", "file"}, {"name", file.string()}, {"external-contents", copy.string()}});
  }
  if (files.empty()) return {};
  const nlohmann::json overlay{{"version", 0}, {"use-external-names", false}, {"roots", files}};
  write_atomically(folder / "overlay", overlay.dump());
  return {"-ivfsoverlay", folder / "overlay"};
}

/// Both passes read the same text with the same headers.
Words clang_pass(const BuildRequest& request, const Source& source, std::string_view options,
                 const fs::path& output) {
  Words command = split(
      "clang++-19 -c "
      "-Wno-c++11-narrowing -Wno-register -fno-strict-aliasing -fno-finite-loops "
      "-fno-crash-diagnostics -fno-temp-file -fdebug-compilation-dir=/ " +
          clang_warning_options(),
      ' ');
  append(command, split(options, ' '));
  append(command, source.overlay);
  // The toolkit's own headers do not fit the emulator, so ours come before those too.
  Words later;
  for (const fs::path& folder : request.include_folders)
    append(is_toolkit_folder(folder) ? later : command,
           {is_toolkit_folder(folder) ? "-idirafter" : "-I", fs::absolute(folder)});
  append(command, {"-isystem", share_folder() / "cudart", "-isystem", share_folder() / "emulator"});
  append(command, later);
  for (const std::string& define : request.defines) command.push_back("-D" + define);
  switch (source.language) {
    case Language::cuda:
      append(command, split("-x cuda -std=gnu++20 -nogpulib -Xclang -target-sdk-version=12.0 " +
                                clang_cuda_options(kEmulatedCard),
                            ' '));
      append(command, {"-include", share_folder() / "cudart" / "cuda_runtime.h"});
      break;
    case Language::cpp: append(command, {"-x", "c++", "-std=gnu++20"}); break;
    case Language::c:
      // Older C leans on what gcc lets pass.
      append(command, {"-x", "c", "-std=gnu11", "-fcommon", "-Wno-implicit-function-declaration",
                       "-Wno-implicit-int", "-Wno-int-conversion"});
  }
  append(command, {"-o", output, fs::absolute(source.file).lexically_normal()});
  return command;
}

Words host_pass(const BuildRequest& request, const Source& source, const fs::path& object) {
  // The sanitizer only puts a test of a flag before each load and store. Our runtime sets the
  // flags. Atomics are left out, since the host may share those with a running kernel.
  const std::string watch = fmt::format(
      "{} -Xclang -fsanitize=kernel-address -Xclang -fsanitize-recover=kernel-address "
      "-mllvm -asan-instrumentation-with-call-threshold=-1 -mllvm -asan-force-dynamic-shadow "
      "-mllvm -asan-mapping-scale={} -mllvm -asan-stack=0 -mllvm -asan-globals=0 -mllvm "
      "-asan-opt-globals=0 -mllvm -asan-instrument-atomics=0",
      // Wider vectors need fewer tests. Fused multiplies would change the program's results.
      request.optimise_host ? "-O2 -march=native -ffp-contract=off" : "-O1", kWatchScale);
  Words command =
      clang_pass(request, source,
                 "-gline-tables-only -gdwarf-4 -fno-optimize-sibling-calls -fno-plt -fwrapv " +
                     (request.watch_host ? watch : "-O2"),
                 object);
  if (source.language != Language::cuda) return command;
  // clang registers kernels only if it has something to embed, and it gets the file's number. The
  // real device code stays in a file of its own, so that the passes can run side by side.
  const fs::path placeholder = fs::path(object).replace_extension("number");
  write_atomically(placeholder, std::to_string(source.number));
  append(command,
         {"--cuda-host-only", "-Xclang", "-fcuda-include-gpubinary", "-Xclang", placeholder});
  return command;
}

Words link_command(const BuildRequest& request, const Words& objects, const fs::path& executable) {
  const fs::path libraries = installation_root() / "lib";
  Words command{"clang++-19", "-o",
                executable,   libraries / "liblockstep_runtime.so",
                "-pthread",   "-Xlinker",
                "-rpath",     "-Xlinker",
                libraries,    "-Wl,--allow-shlib-undefined"};
  command.insert(command.begin() + 1, objects.begin(), objects.end());
  const fs::path start = executable.parent_path() / "start.s";
  write_atomically(start,
                   ".section .preinit_array,\"aw\"\n.balign 8\n.quad "
                   "__lockstep_map_flags\n.section .note.GNU-stack\n");
  command.insert(command.begin() + 1, start);
  append(command, request.link_options);
  if (!request.watch_host) return command;
  for (const std::string& name : split(kWrapped, ' ')) command.push_back("-Wl,--wrap=" + name);
  return command;
}

void build_for_emulator(const BuildRequest& request, const fs::path& executable) {
  if (!emulator_installed())
    throw Unavailable("this copy of Lockstep has no emulator. Run ./lockstep in a full checkout.");
  const fs::path folder = executable.parent_path();
  const std::map<fs::path, std::string> texts = texts_of(request);
  const Words overlay = overlay_for(texts, folder);
  Words objects;
  std::string log;
  std::optional<Compiler> device;
  for (const fs::path& file : request.sources()) {
    const Source source{file, language_of(file, texts.at(fs::absolute(file).lexically_normal())),
                        objects.size(), overlay};
    if (source.language == Language::cuda) {
      if (device) device->finish();
      // As for a kernel file: the code as written, with the lifetimes and types of its variables.
      device.emplace(clang_pass(request, source,
                                "--cuda-device-only -O1 -Xclang -disable-llvm-passes -Xclang "
                                "-debug-info-kind=limited "
                                "-fno-builtin -funroll-loops -fno-threadsafe-statics -emit-llvm",
                                device_code_of(executable, source.number)),
                     request, folder);
    }
    objects.push_back(folder / fmt::format("host-{}.o", source.number));
    // The host's pass reads the kernels too, and so has all the warnings.
    log += Compiler(host_pass(request, source, objects.back()), request, folder).finish();
  }
  write_atomically(log_of(executable), log);
  Compiler linker(link_command(request, objects, executable), request, folder);
  if (device) device->finish();
  linker.finish();
}

/// C++20 came to nvcc with CUDA 12. An nvcc that cannot build for this machine's card, or refuses
/// its host compiler, fails on an empty program too.
std::string standard_for(const fs::path& nvcc, const fs::path& folder) {
  const fs::path empty = folder / "empty.cu";
  write_atomically(empty, "int main() {}\n");
  CommandResult tried;
  for (const char* standard : {"-std=c++20", "-std=c++17"}) {
    tried = run_command({nvcc, standard, "-arch=native", "-E", "-o", "/dev/null", empty});
    if (tried.exit_code == 0) return standard;
  }
  throw Unavailable(fmt::format(
      "nvcc cannot build even an empty program here. Mend the CUDA Toolkit, or give --device "
      "emulator. It says: {}",
      trim(tried.errors.substr(0, 400))));
}

void build_for_gpu(const BuildRequest& request, const fs::path& executable) {
  const fs::path nvcc = find_nvcc();
  if (nvcc.empty()) {
    throw Unavailable(
        "a CUDA program needs nvcc to run on a GPU. Install the CUDA Toolkit, or give --device "
        "emulator.");
  }
  // nvcc hands its arguments to a shell unescaped, so none of the user's text may be among them.
  const fs::path folder = executable.parent_path();
  std::string defines;
  for (const std::string& define : request.defines) {
    const std::size_t equals = std::min(define.find('='), define.size());
    defines += fmt::format("#define {} {}\n", define.substr(0, equals),
                           equals < define.size() ? define.substr(equals + 1) : "1");
  }
  Words command{nvcc,
                standard_for(nvcc, folder),
                "-O2",
                "-arch=native",
                "--extended-lambda",
                "--expt-relaxed-constexpr",
                "-w",
                "-o",
                executable};
  std::map<fs::path, fs::path> originals;
  std::vector<fs::path> include_folders;
  for (const fs::path& source : request.sources()) {
    const std::string text = read_text(source);
    const char* extension = language_of(source, text) == Language::c ? "c" : "cu";
    const fs::path copy = folder / fmt::format("program-{}.{}", originals.size(), extension);
    write_atomically(copy, fmt::format("{}#line 1\n{}", defines, text));
    originals[fs::canonical(copy)] = source;
    command.push_back(copy);
    include_folders.push_back(fs::absolute(source).parent_path());
  }
  for (const auto& [file, text] : texts_of(request)) {
    for (const std::string library : {"cublas", "cufft", "curand"}) {
      if (contains(text, library + ".h") || contains(text, library + "_v2.h") ||
          contains(text, library + "Xt.h"))
        command.push_back("-l" + library);
    }
    if (contains(text, "cublasLt.h")) command.emplace_back("-lcublasLt");
    if (contains(text, "nvrtc.h")) command.emplace_back("-lnvrtc");
    if (contains(text, "cuInit") || contains(text, "cuModule")) command.emplace_back("-lcuda");
  }
  append(command, request.link_options);
  std::ranges::copy(request.include_folders, std::back_inserter(include_folders));
  for (const fs::path& each : include_folders) {
    const fs::path link = unused_name(folder / "include", "-");
    fs::create_directory_symlink(fs::absolute(each), link);
    append(command, {"-I", link});
  }
  try {
    Compiler(command, request, folder).finish();
  } catch (const KernelError& failure) {
    std::vector<Finding> errors = failure.findings();
    for (Finding& error : errors) {
      const fs::path named = fs::weakly_canonical(error.place.file);
      error.place.file = display_path(originals.contains(named) ? originals.at(named) : named);
    }
    throw KernelError(errors);
  }
}

}  // namespace

fs::path find_nvcc() {
  if (fs::path found = find_program({"nvcc"}); !found.empty()) return found;
  Words folders;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    if (const char* root = std::getenv(variable)) folders.push_back(fs::path(root) / "bin");
  }
  folders.emplace_back("/usr/local/cuda/bin");
  for (const fs::path folder : folders) {
    if (!folder.empty() && ::access((folder / "nvcc").c_str(), X_OK) == 0) return folder / "nvcc";
  }
  return {};
}

fs::path build_program(const BuildRequest& request, const fs::path& folder) {
  fs::path executable = fs::absolute(folder) / "program";
  (request.target == Target::gpu ? build_for_gpu : build_for_emulator)(request, executable);
  return executable;
}

std::vector<Finding> build_warnings(const fs::path& executable) {
  constexpr std::size_t kMaxLogBytes = std::size_t{16} << 20;
  if (!fs::exists(log_of(executable))) return {};
  return compile_warnings(read_bytes(log_of(executable), kMaxLogBytes), {});
}

}  // namespace lockstep::cudart
