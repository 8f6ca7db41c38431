#include "backends/cuda/nvrtc.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <tuple>

#include "backends/cuda/fit.hpp"
#include "backends/cuda/ptx.hpp"
#include "findings/compiler_log.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/installation.hpp"
#include "support/library.hpp"
#include "support/text.hpp"

namespace lockstep::cuda {
namespace {

// NVRTC_ERROR_COMPILATION. Any other failure is not the source's.
constexpr int kSourceIsWrong = 6;
constexpr int kFirstWithCxx20 = 12000;
constexpr int kFirstWithArchitectures = 11020;

Library find_nvrtc() {
  std::vector<std::string> folders;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"}) {
    const char* home = std::getenv(variable);
    if (home == nullptr) continue;
    // The last is where pip's packages for CUDA 11 and 12 keep it, below site-packages/nvidia.
    for (const char* below : {"lib64", "lib", "cuda_nvrtc/lib"})
      folders.push_back(fmt::format("{}/{}/", home, below));
  }
  folders.insert(folders.end(), {"", "/usr/local/cuda/lib64/", "/opt/cuda/lib64/"});
  for (const std::string& folder : folders) {
    for (const char* version : {"", ".13", ".12", ".11.2"}) {
      if (Library library(folder + "libnvrtc.so" + version); library) return library;
    }
  }
  throw Misfit("NVRTC was not found. Install the CUDA Toolkit, or set CUDA_HOME to its folder.");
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

  [[nodiscard]] fs::path file() const {
    Dl_info info{};
    ::dladdr(reinterpret_cast<void*>(library.function<int()>("nvrtcVersion")), &info);
    return fs::canonical(info.dli_fname);
  }
};

const Nvrtc& nvrtc() {
  static const Nvrtc loaded = [] {
    const Nvrtc found;
    // NVRTC opens this by its bare name, which fails in a folder that the loader does not search.
    for (const fs::path& file : sorted_entries(found.file().parent_path())) {
      if (file.filename().string().starts_with("libnvrtc-builtins.so."))
        std::ignore = Library(file);
    }
    return found;
  }();
  return loaded;
}

}  // namespace

int nvrtc_version() {
  int major = 0;
  int minor = 0;
  nvrtc().call("nvrtcVersion", &major, &minor);
  return (major * 1000) + (minor * 10);
}

std::vector<int> nvrtc_architectures() {
  if (nvrtc_version() < kFirstWithArchitectures) return {};
  int count = 0;
  nvrtc().call("nvrtcGetNumSupportedArchs", &count);
  std::vector<int> known(static_cast<std::size_t>(count));
  nvrtc().call("nvrtcGetSupportedArchs", known.data());
  return known;
}

std::vector<fs::path> toolkit_headers(const fs::path& nvrtc_file) {
  const fs::path above = nvrtc_file.parent_path().parent_path();
  const fs::path further = above.parent_path();
  // NVIDIA's installer, a distribution's lib/x86_64-linux-gnu, conda, and pip.
  for (const fs::path& folder :
       {above / "include", further / "include", above / "targets" / "x86_64-linux" / "include",
        further / "cuda_runtime" / "include"}) {
    if (fs::exists(folder / "cooperative_groups.h"))
      return {folder, folder / "cccl", further / "cuda_cccl" / "include"};
  }
  return {};
}

CompiledKernel compile_with_nvrtc(const KernelSource& source, int capability) {
  const Nvrtc& api = nvrtc();
  // The newest architecture that the card can run.
  std::vector<int> known = nvrtc_architectures();
  std::erase_if(known, [&](int each) { return each > capability; });
  if (known.empty()) throw Misfit(misfit_of({"the card", capability, 0, nvrtc_version()}));
  const int architecture = std::ranges::max(known);
  const bool knows_card = architecture == capability;
  std::vector<std::string> options = source.options;
  for (const std::string& folder : source.include_folders()) options.push_back("-I" + folder);
  options.insert(options.end(),
                 {fmt::format("-arch={}_{}", knows_card ? "sm" : "compute", architecture),
                  nvrtc_version() >= kFirstWithCxx20 ? "-std=c++20" : "-std=c++17", "-lineinfo",
                  fmt::format("-I{}", (share_folder() / "cuda" / "standard").string()),
                  "--pre-include=cuda_runtime.h"});
  for (const fs::path& folder : toolkit_headers(api.file()))
    options.push_back("-I" + folder.string());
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
  const int result =
      api.call("nvrtcCompileProgram", program, static_cast<int>(words.size()), words.data());
  if (result != 0) {
    std::string log = api.fetch(program, "ProgramLog");
    log.resize(std::min(log.size(), log.find('\0')));
    if (result == kSourceIsWrong) throw compile_error(log, source.file);
    throw MachineError(fmt::format("NVRTC failed: {}", trim(log)));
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
