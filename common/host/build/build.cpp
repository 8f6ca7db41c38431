#include "host/build/build.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>

#include "compute/driver.hpp"
#include "findings/compiler_log.hpp"
#include "host/build/compiler.hpp"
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

/// Both passes read the same text with the same headers.
Words clang_pass(const BuildRequest& request, std::string_view options, const fs::path& output) {
  Words command = split(
      "clang++-19 -c -std=gnu++20 -nogpulib -Xclang -target-sdk-version=12.0 "
      "-Wno-c++11-narrowing -Wno-register -fno-strict-aliasing -fno-finite-loops "
      "-fno-crash-diagnostics -fno-temp-file -fdebug-compilation-dir=/ " +
          clang_warning_options() + ' ' + clang_cuda_options(kEmulatedCard),
      ' ');
  append(command, split(options, ' '));
  append(command, {"-isystem", share_folder() / "cudart", "-isystem", share_folder() / "emulator",
                   "-include", share_folder() / "cudart" / "cuda_runtime.h"});
  for (const fs::path& folder : request.include_folders)
    append(command, {"-I", fs::absolute(folder)});
  for (const std::string& define : request.defines) command.push_back("-D" + define);
  append(command, {"-o", output, "-x", "cuda", fs::absolute(request.source)});
  return command;
}

Words host_pass(const BuildRequest& request, const fs::path& object) {
  // The sanitizer only puts a call before each load and store. Our runtime answers those calls.
  const std::string watch =
      "-O1 -Xclang -fsanitize=kernel-address -mllvm -asan-instrumentation-with-call-threshold=0 "
      "-mllvm -asan-stack=0 -mllvm -asan-globals=0 -mllvm -asan-opt-globals=0";
  Words command = clang_pass(
      request,
      "--cuda-host-only -gline-tables-only -gdwarf-4 -fno-optimize-sibling-calls -fno-plt " +
          (request.watch_host ? watch : "-O2"),
      object);
  // clang registers kernels only if it has something to embed. The real device code stays in a
  // file of its own, so that the passes can run side by side.
  const fs::path placeholder = object.parent_path() / "placeholder";
  write_atomically(placeholder, "unused");
  append(command, {"-Xclang", "-fcuda-include-gpubinary", "-Xclang", placeholder});
  return command;
}

Words link_command(const BuildRequest& request, const fs::path& object,
                   const fs::path& executable) {
  const fs::path libraries = installation_root() / "lib";
  Words command{"clang++-19",
                "-o",
                executable,
                object,
                libraries / "liblockstep_runtime.so",
                "-pthread",
                "-Xlinker",
                "-rpath",
                "-Xlinker",
                libraries,
                "-Wl,--allow-shlib-undefined"};
  if (!request.watch_host) return command;
  for (const std::string& name : split(kWrapped, ' ')) command.push_back("-Wl,--wrap=" + name);
  return command;
}

void build_for_emulator(const BuildRequest& request, const fs::path& executable) {
  if (!emulator_installed())
    throw Unavailable("this copy of Lockstep has no emulator. Run ./lockstep in a full checkout.");
  const fs::path folder = executable.parent_path();
  const fs::path object = folder / "host.o";
  // As for a kernel file: the code as written, with the lifetimes and types of its variables.
  Compiler device(
      clang_pass(
          request,
          "--cuda-device-only -O1 -Xclang -disable-llvm-passes -Xclang -debug-info-kind=limited "
          "-fno-builtin -funroll-loops -fno-threadsafe-statics -emit-llvm",
          device_code_of(executable)),
      request, folder);
  // The host's pass reads the kernels too, and so has all the warnings.
  write_atomically(log_of(executable),
                   Compiler(host_pass(request, object), request, folder).finish());
  Compiler linker(link_command(request, object, executable), request, folder);
  device.finish();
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
  const fs::path copy = folder / "program.cu";
  std::string defines;
  for (const std::string& define : request.defines) {
    const std::size_t equals = std::min(define.find('='), define.size());
    defines += fmt::format("#define {} {}\n", define.substr(0, equals),
                           equals < define.size() ? define.substr(equals + 1) : "1");
  }
  write_atomically(copy, defines + "#line 1\n" + read_text(request.source));
  Words command{nvcc,
                standard_for(nvcc, folder),
                "-O2",
                "-arch=native",
                "--extended-lambda",
                "--expt-relaxed-constexpr",
                "-w",
                "-o",
                executable,
                copy};
  std::vector<fs::path> include_folders = request.include_folders;
  include_folders.insert(include_folders.begin(), fs::absolute(request.source).parent_path());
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
      error.place.file = display_path(named == fs::canonical(copy) ? request.source : named);
    }
    throw KernelError(errors);
  }
}

bool is_name_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

/// The length of the comment, literal, word or single character that `text` starts with.
std::size_t token_length(std::string_view text) {
  const auto through = [&](std::string_view end) {
    return std::min(text.find(end, 2), text.size() - end.size()) + end.size();
  };
  if (text.starts_with("//")) return through("\n");
  if (text.starts_with("/*")) return through("*/");
  std::size_t length = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (length < text.size() && text[length] != text[0] && text[length] != '\n')
      length += text[length] == '\\' ? 2 : 1;
    return std::min(length + 1, text.size());
  }
  while (is_name_character(text[0]) && length < text.size() && is_name_character(text[length]))
    ++length;
  return length;
}

}  // namespace

bool is_whole_program(std::string_view text) {
  std::string_view before;
  for (bool is_kernel = false; !text.empty();) {
    const std::string_view token = text.substr(0, token_length(text));
    text.remove_prefix(token.size());
    if (trim(token).empty() || token.starts_with("//") || token.starts_with("/*")) continue;
    if (token == "(" && before == "main" && !is_kernel) return true;
    is_kernel = token == "__global__" || (is_kernel && token != "(");
    before = token;
  }
  return false;
}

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
