#include "check/macros.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include "findings/compiler_log.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

constexpr std::size_t kMaxIncludedFiles = 64;

/// The same in every compiler of their language.
constexpr std::array<std::string_view, 11> kSteadyNames{
    "defined",    "true",       "false",          "__LINE__",       "__FILE__",      "__VA_ARGS__",
    "__VA_OPT__", "__CUDACC__", "CL_VERSION_1_0", "CL_VERSION_1_1", "CL_VERSION_1_2"};
/// How the other names begin that compilers, drivers and the emulator define.
constexpr std::array<std::string_view, 9> kCompilersPrefixes{
    "cl_", "CL_", "CLK_", "FP_FAST", "LOCKSTEP", "kLockstep", "POCL", "LLVM", "CUDA"};

struct Mention {
  std::string name;
  Place place;
  bool is_tested = false;
};

/// The names in a kernel and in the files that it includes.
class NameList {
 public:
  void read(const fs::path& file) {
    if (files_.size() == kMaxIncludedFiles || !fs::is_regular_file(file) ||
        !files_.insert(fs::weakly_canonical(file)).second)
      return;
    Place place{display_path(file)};
    bool is_tested = false;
    bool continues = false;
    for (const std::string& line : split(without_comments(read_text(file)), '\n')) {
      ++place.line;
      std::vector<std::string> names = names_in(line);
      const std::string directive = trim(line).starts_with('#') && !names.empty() ? names[0] : "";
      if (!continues) is_tested = directive.starts_with("if") || directive.starts_with("elif");
      continues = trim(line).ends_with('\\');
      if (directive == "define" && names.size() > 1) defined.insert(names[1]);
      if (const auto parts = split(line, '"'); directive == "include" && parts.size() > 1)
        read(file.parent_path() / parts[1]);
      for (std::size_t i = directive.empty() ? 0 : 1; i < names.size(); ++i)
        mentions.push_back({names[i], place, is_tested});
    }
  }

  std::vector<Mention> mentions;
  std::set<std::string> defined;

 private:
  static std::vector<std::string> names_in(std::string line) {
    std::ranges::replace_if(
        line, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, ' ');
    std::vector<std::string> names = split(line, ' ');
    std::erase_if(names, [](const std::string& name) { return name.empty() || name[0] <= '9'; });
    return names;
  }

  std::set<fs::path> files_;
};

bool may_differ(const Mention& mention, const NameList& names, const DeviceInfo& device) {
  const std::string& name = mention.name;
  if (std::ranges::count(kSteadyNames, name) > 0 ||
      (name == "cl_khr_fp64" && device.features.doubles))
    return false;
  const bool is_own = names.defined.contains(name);
  const bool is_guard = is_own && (contains(name + '_', "_H_") || contains(name + '_', "_CUH_"));
  const bool is_lower_case = name == lowercase(name);
  if (!mention.is_tested) {
    return !is_guard && name.starts_with("__") &&
           ((name.ends_with("__") && !is_lower_case) || name.starts_with("__clang") ||
            name.starts_with("__has_"));
  }
  // Drivers also make macros of built-in functions, whose names are in lower case.
  return (name.starts_with('_') && !is_guard) || (is_lower_case && !is_own) ||
         std::ranges::any_of(kCompilersPrefixes,
                             [&](std::string_view start) { return name.starts_with(start); });
}

}  // namespace

void refuse_unsteady_macros(const fs::path& file, const DeviceInfo& device) {
  // Then one compiler serves both.
  if (device.emulated() || device.backend == Backend::vulkan) return;
  NameList names;
  names.read(file);
  for (const Mention& mention : names.mentions) {
    if (!may_differ(mention, names, device)) continue;
    throw KernelError(
        Finding{.kind = FindingKind::unsupported,
                .place = mention.place,
                .title = fmt::format(
                    "the kernel depends on `{}`, which compilers define differently", mention.name),
                .detail = "The inspector and the device could then be given different code.",
                .cure = "Write one version for every device. For a switch of your own, use a name "
                        "in capitals."});
  }
}

}  // namespace lockstep
