#include "backends/cuda/nvrtc.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "backends/cuda/ptx.hpp"
#include "findings/compiler_log.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/installation.hpp"
#include "support/library.hpp"
#include "support/text.hpp"

namespace lockstep::cuda {
namespace {

Library find_nvrtc() {
  std::vector<std::string> folders;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    if (const char* home = std::getenv(variable)) folders.push_back(fmt::format("{}/lib64/", home));
  }
  folders.insert(folders.end(), {"", "/usr/local/cuda/lib64/"});
  for (const std::string& folder : folders) {
    for (const char* name : {"libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12"}) {
      if (Library library(folder + name); library) return library;
    }
  }
  throw Unavailable(
      "NVRTC was not found. Install the CUDA Toolkit 12 or later, or set CUDA_HOME to its folder.");
}

/// The calls that we use, declared here so that building needs no toolkit. Each returns 0 if it
/// succeeded.
struct Nvrtc {
  using Program = void*;

  Library library = find_nvrtc();

  template <class... Parameters>
  int call(const char* name, Parameters... parameters) const {
    return library.function<int(Parameters...)>(name)(parameters...);
  }

  /// The result of the pair nvrtcGetWHATSize and nvrtcGetWHAT.
  [[nodiscard]] std::string fetch(Program program, const std::string& what) const {
    std::size_t size = 0;
    call(fmt::format("nvrtcGet{}Size", what).c_str(), program, &size);
    std::string bytes(size, '\0');
    call(fmt::format("nvrtcGet{}", what).c_str(), program, bytes.data());
    return bytes;
  }

  /// The newest architecture that a card of this capability can run.
  [[nodiscard]] int architecture_for(int capability) const {
    int count = 0;
    call("nvrtcGetNumSupportedArchs", &count);
    std::vector<int> known(static_cast<std::size_t>(count));
    call("nvrtcGetSupportedArchs", known.data());
    std::erase_if(known, [&](int architecture) { return architecture > capability; });
    if (!known.empty()) return *std::max_element(known.begin(), known.end());
    throw Unavailable(fmt::format(
        "this CUDA Toolkit no longer supports compute capability {}.{}. Install an older toolkit, "
        "or add --device emulator.",
        capability / 10, capability % 10));
  }

  /// The toolkit's own headers, such as cooperative_groups.h, lie beside its libraries.
  [[nodiscard]] fs::path include_folder() const {
    Dl_info info{};
    ::dladdr(reinterpret_cast<void*>(library.function<int()>("nvrtcVersion")), &info);
    return fs::canonical(info.dli_fname).parent_path().parent_path() / "include";
  }
};

const Nvrtc& nvrtc() {
  static const Nvrtc loaded;
  return loaded;
}

}  // namespace

std::string nvrtc_version() {
  int major = 0;
  int minor = 0;
  nvrtc().call("nvrtcVersion", &major, &minor);
  return fmt::format("{}.{}", major, minor);
}

CompiledKernel compile_with_nvrtc(const KernelSource& source, int capability) {
  const Nvrtc& api = nvrtc();
  const int architecture = api.architecture_for(capability);
  const bool knows_card = architecture == capability;

  std::vector<std::string> options;
  if (const auto folder = source.include_folder()) options.push_back(fmt::format("-I{}", *folder));
  options.insert(
      options.end(),
      {fmt::format("-arch={}_{}", knows_card ? "sm" : "compute", architecture), "-std=c++20",
       "-lineinfo", fmt::format("-I{}", (share_folder() / "cuda" / "standard").string()),
       fmt::format("-I{}", api.include_folder().string()),
       fmt::format("-I{}", (api.include_folder() / "cccl").string()),
       "--pre-include=cuda_runtime.h"});
  std::vector<const char*> words;
  words.reserve(options.size());
  for (const std::string& option : options) words.push_back(option.c_str());

  Nvrtc::Program program = nullptr;
  const char* const* no_headers = nullptr;
  const std::string text = source.text_with_defines();
  if (api.call("nvrtcCreateProgram", &program, text.c_str(), "kernel.cu", 0, no_headers,
               no_headers) != 0) {
    throw MachineError("NVRTC could not create a program.");
  }
  const auto destroy = [&](Nvrtc::Program* made) { api.call("nvrtcDestroyProgram", made); };
  const std::unique_ptr<Nvrtc::Program, decltype(destroy)> owner(&program, destroy);

  // Naming a template's instance makes NVRTC instantiate it.
  if (contains(source.entry, "<"))
    api.call("nvrtcAddNameExpression", program, source.entry.c_str());
  if (api.call("nvrtcCompileProgram", program, static_cast<int>(words.size()), words.data()) != 0) {
    const std::string log = api.fetch(program, "ProgramLog");
    throw compile_error(log.substr(0, log.find('\0')), source.file);
  }

  const std::string ptx = api.fetch(program, "PTX");
  const std::vector<PtxEntry> entries = entries_of(ptx);
  std::vector<std::string> names;
  names.reserve(entries.size());
  for (const PtxEntry& entry : entries) names.push_back(entry.signature.name);
  PtxEntry chosen = entries[source.choose_entry(names)];
  chosen.signature.place.file = source.file;
  return {knows_card ? api.fetch(program, "CUBIN") : ptx, chosen.mangled_name, chosen.signature};
}

}  // namespace lockstep::cuda
