#include "compute/kernel.hpp"

#include <cxxabi.h>
#include <fmt/core.h>

#include <memory>

#include "findings/compiler_log.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace lockstep {

KernelSource KernelSource::load(const fs::path& path, std::string entry, Defines defines) {
  KernelSource source{display_path(path), read_text(path), std::move(entry), std::move(defines)};
  if (trim(source.text).empty()) {
    throw InputError(fmt::format("{} is empty. Has the editor saved it?", source.file));
  }
  return source;
}

std::optional<std::string> KernelSource::include_folder() const {
  if (!contains(text, "include")) return std::nullopt;
  return fs::absolute(file).parent_path().string();
}

std::vector<std::string> KernelSource::include_folders() const {
  std::vector<std::string> folders = more_include_folders;
  if (const auto own = include_folder()) folders.insert(folders.begin(), *own);
  return folders;
}

std::optional<std::string> KernelSource::option(std::string_view prefix) const {
  std::optional<std::string> last;
  for (const std::string& each : options) {
    if (each.starts_with(prefix)) last = each.substr(prefix.size());
  }
  return last;
}

std::string KernelSource::text_with_defines() const {
  std::string lines;
  for (const auto& [name, value] : defines) lines += fmt::format("#define {} {}\n", name, value);
  return fmt::format("{}#line 1 \"{}\"\n{}\n", lines, kSourceAlias, text);
}

std::size_t KernelSource::choose_entry(const std::vector<std::string>& kernels) const {
  if (entry.empty() && kernels.size() == 1) return 0;
  const std::string wanted = replace_all(entry, " ", "");
  std::vector<std::size_t> instances;
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    if (replace_all(kernels[i], " ", "") == wanted) return i;
    if (kernels[i].starts_with(wanted.substr(0, wanted.find('<')) + '<')) instances.push_back(i);
  }
  if (instances.size() == 1) return instances.front();

  Finding finding{.kind = FindingKind::bad_launch, .place = {file}};
  if (kernels.empty()) {
    finding.title = "there is no kernel in this file";
    finding.cure =
        "A kernel starts with `__kernel void` in OpenCL and `__global__ void` in CUDA. For a "
        "template, name the instance: --kernel 'name<float>'.";
  } else {
    finding.title = entry.empty() ? "this file has several kernels"
                                  : fmt::format("there is no kernel called `{}`", entry);
    finding.detail = fmt::format("The file has: {}.", join(kernels, ", "));
    finding.cure = entry.empty() ? "Choose one with --kernel NAME."
                                 : "The name in the file and the name in the launch must agree.";
  }
  throw KernelError(finding);
}

std::string unmangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const auto release = [](char* text) { std::free(text); };
  const std::unique_ptr<char, decltype(release)> full(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr));
  if (!full) return symbol;
  std::string name = replace_all(full.get(), "(anonymous namespace)::", "");
  if (name.starts_with("void ")) name.erase(0, 5);
  int depth = 0;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (name[i] == '<') ++depth;
    if (name[i] == '>') --depth;
    if (name[i] == '(' && depth == 0) return name.substr(0, i);
  }
  return name;
}

}  // namespace lockstep
