// Device code that a program compiles when it runs: NVRTC, and the driver API's modules.

#include <cuda_modules.h>
#include <fmt/core.h>

#include "compute/build_options.hpp"
#include "cudart/runtime/runtime.hpp"
#include "host/inspection/embedded_source.hpp"
#include "support/text.hpp"

// NOLINTNEXTLINE(bugprone-reserved-identifier): NVRTC fixes this name.
struct _nvrtcProgram {
  lockstep::KernelSource source;
  std::string log;
  std::string code;
  /// Each name expression, with its symbol once it is compiled.
  std::map<std::string, std::string> names;
};

namespace lockstep::cudart {
namespace {

constexpr std::string_view kModuleNote = "// Compiled for Lockstep's emulator, as module ";
constexpr auto kNotFound = static_cast<cudaError_t>(500);

/// All that NVRTC has compiled.
std::vector<std::string>& bitcodes() {
  static auto* const all = new std::vector<std::string>;
  return *all;
}

void compile(_nvrtcProgram& program, std::span<const char* const> options) {
  KernelSource source = program.source;
  for (const std::string_view option : options) {
    // The rest choose a card, a standard or speed.
    std::string known =
        replace_all(replace_all(option, "--define-macro=", "-D"), "--include-path=", "-I");
    if (!known.starts_with("-D") && !known.starts_with("-I")) continue;
    known = fmt::format("{} \"{}\"", known.substr(0, 2), trim(known.substr(2)));
    add_build_options(source, Backend::cuda, known, ".");
  }
  std::erase_if(source.more_include_folders, [](const std::string& folder) {
    return fs::exists(fs::path(folder) / "cuda_runtime_api.h");
  });
  std::size_t number = 0;
  for (const auto& [expression, symbol] : program.names) {
    source.text += fmt::format(
        "\nextern \"C\" __device__ const void* const __lockstep_name_{} = (const void*)({});\n",
        number++, expression);
  }
  const emulator::Image image(bitcodes().emplace_back(emulator::compile_image(source)));
  number = 0;
  for (auto& [expression, symbol] : program.names)
    symbol = image.target_of(fmt::format("__lockstep_name_{}", number++));
  program.code = fmt::format("{}{}\n", kModuleNote, bitcodes().size() - 1);
}

std::size_t module_of(Runtime& runtime, CUmodule handle) {
  if (handle != nullptr && runtime.kernels.has_file(std::bit_cast<std::size_t>(handle)))
    return std::bit_cast<std::size_t>(handle);
  runtime.refuse_argument(cudaErrorInvalidResourceHandle, "a module that does not exist",
                          "Make it with cuModuleLoadData first.");
}

nvrtcResult give(nvrtcProgram program, std::string _nvrtcProgram::* text, char* to,
                 std::size_t* bytes) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (to != nullptr) std::copy_n((program->*text).c_str(), (program->*text).size() + 1, to);
  if (bytes != nullptr) *bytes = (program->*text).size() + 1;
  return to != nullptr || bytes != nullptr ? NVRTC_SUCCESS : NVRTC_ERROR_INVALID_INPUT;
}

}  // namespace
}  // namespace lockstep::cudart

using namespace lockstep::cudart;

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char* /*name*/,
                               int count, const char* const* headers,
                               const char* const* header_names) {
  if (program == nullptr || source == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  Runtime::guarded([&](Runtime& /*runtime*/) {
    *program = new _nvrtcProgram{lockstep::foreign::locate_source(source, "kernels.cu")};
    for (int i = 0; i < count; ++i)
      lockstep::foreign::add_header((*program)->source, header_names[i], headers[i]);
  });
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  delete std::exchange(*program, nullptr);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char* expression) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  program->names.try_emplace(expression);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char* const* options) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  Runtime::guarded([&](Runtime& runtime) {
    try {
      compile(*program, {options, static_cast<std::size_t>(count)});
    } catch (const lockstep::KernelError& failure) {
      for (const lockstep::Finding& error : failure.findings())
        program->log +=
            fmt::format("{}({}): error: {}\n", error.place.file, error.place.line, error.label);
      runtime.reporter.add_harmless(failure.findings().front());
    }
  });
  return program->code.empty() ? NVRTC_ERROR_COMPILATION : NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char* expression, const char** name) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (program->code.empty() || !program->names.contains(expression))
    return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
  *name = program->names.at(expression).c_str();
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t* bytes) {
  return give(program, &_nvrtcProgram::log, nullptr, bytes);
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char* log) {
  return give(program, &_nvrtcProgram::log, log, nullptr);
}

nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t* bytes) {
  return give(program, &_nvrtcProgram::code, nullptr, bytes);
}

nvrtcResult nvrtcGetPTX(nvrtcProgram program, char* code) {
  return give(program, &_nvrtcProgram::code, code, nullptr);
}

// NOLINTBEGIN(bugprone-reserved-identifier): these stand among the user's own names.
void __lockstep_call_as(const char* function) { Runtime::driver_function = function; }

cudaError_t __lockstep_load_module(CUmodule* module, const char* image) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    const bool is_ours = image != nullptr && std::string_view(image).starts_with(kModuleNote);
    const std::size_t number =
        is_ours ? std::strtoul(image + kModuleNote.size(), nullptr, 10) : SIZE_MAX;
    if (number >= bitcodes().size()) {
      throw lockstep::KernelError(
          lockstep::Finding{.kind = lockstep::FindingKind::unsupported,
                            .title = "the emulator cannot load PTX, a cubin or a fatbin",
                            .detail = "It runs only device code whose source it has compiled.",
                            .cure = "Compile the kernels' source with NVRTC in the same run, or "
                                    "launch them with <<<>>>."});
    }
    runtime.result(module) =
        std::bit_cast<CUmodule>(runtime.kernels.add_module(bitcodes()[number]));
  });
}

cudaError_t __lockstep_find_kernel(CUfunction* kernel, CUmodule module, const char* name) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    const void* stub = runtime.kernels.kernel_in(module_of(runtime, module), name);
    if (stub == nullptr) {
      runtime.refuse_argument(
          kNotFound, fmt::format("`{}`, which is no kernel's symbol", name),
          "Declare the kernel `extern \"C\"`, or ask nvrtcGetLoweredName for its symbol.");
    }
    runtime.result(kernel) = static_cast<CUfunction>(const_cast<void*>(stub));
  });
}

cudaError_t __lockstep_find_variable(void** address, size_t* bytes, CUmodule module,
                                     const char* name) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    std::byte* found = runtime.kernels.variable_in(module_of(runtime, module), name);
    if (found == nullptr) throw ApiError{kNotFound};
    if (address != nullptr) *address = found;
    if (bytes != nullptr) *bytes = runtime.memory.around(found)->bytes;
  });
}

cudaError_t __lockstep_unpack(CUfunction kernel, char* block, void** arguments, size_t most) {
  return Runtime::call("cuLaunchKernel", [&](Runtime& runtime) {
    Kernels::Entry* entry = runtime.kernels.find(kernel);
    if (entry == nullptr) return;  // The launch will say so.
    std::size_t offset = 0;
    std::size_t count = 0;
    for (const lockstep::Parameter& each :
         runtime.kernels.compiled(*entry, {.inspect = runtime.reporter.settings().inspect})
             .signature.parameters) {
      if (each.kind == lockstep::Parameter::Kind::record || count == most) {
        throw lockstep::KernelError(lockstep::Finding{
            .kind = lockstep::FindingKind::unsupported,
            .title = "the emulator cannot take a struct from a block of arguments",
            .cure = "Pass the arguments as an array of pointers."});
      }
      const std::size_t bytes =
          each.kind == lockstep::Parameter::Kind::buffer ? sizeof(void*) : each.bytes;
      offset = lockstep::round_up(offset, bytes);
      arguments[count++] = block + std::exchange(offset, offset + bytes);
    }
  });
}
// NOLINTEND(bugprone-reserved-identifier)
