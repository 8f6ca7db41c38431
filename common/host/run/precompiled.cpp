#include "host/run/precompiled.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "support/disk.hpp"
#include "support/process.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace lockstep::programs {
namespace {

/// A way in which the lessons' programs begin.
struct Opening {
  Backend backend;
  std::string_view setup;
  std::string_view header;
};

constexpr std::array kOpenings{
    Opening{Backend::opencl,
            "#define CL_HPP_ENABLE_EXCEPTIONS\n"
            "#define CL_HPP_MINIMUM_OPENCL_VERSION 120\n"
            "#define CL_HPP_TARGET_OPENCL_VERSION 120\n",
            "#include <CL/opencl.hpp>"},
    Opening{Backend::opencl, "#define CL_TARGET_OPENCL_VERSION 200\n",
            "#include <boost/compute.hpp>"},
    Opening{Backend::vulkan, "", "#include <vulkan/vulkan_raii.hpp>"},
};
constexpr std::string_view kStandardHeaders =
    "#include <algorithm>\n#include <array>\n#include <chrono>\n#include <fstream>\n"
    "#include <iostream>\n#include <numeric>\n#include <thread>\n";

/// The directives ahead of the API's header that could change what it declares.
std::string setup_in(std::string_view source, std::string_view header) {
  std::string setup;
  for (const std::string& line : split(source, '\n')) {
    if (line == header) return setup;
    if (trim(line).starts_with('#') && !line.starts_with("#include <")) setup += line + '\n';
  }
  return "there is no such header";
}

/// Changes when the compiler or a library that the headers come from is replaced.
std::string stamp_of(const std::string& compiler) {
  std::string stamp;
  for (const fs::path& part :
       std::initializer_list<fs::path>{compiler, "/usr/include/CL", "/usr/include/vulkan",
                                       "/usr/include/boost", "/usr/include/stdio.h"}) {
    std::error_code absent;
    stamp += std::to_string(fs::last_write_time(part, absent).time_since_epoch().count());
  }
  return stamp;
}

}  // namespace

fs::path precompiled_headers(Backend backend, const std::vector<std::string>& compiler,
                             std::string_view source) {
  const auto* opening = std::ranges::find_if(kOpenings, [&](const Opening& each) {
    return each.backend == backend && setup_in(source, each.header) == each.setup;
  });
  const fs::path cache = user_cache_folder();
  if (cache.empty() || opening == kOpenings.end()) return {};

  const std::string text =
      fmt::format("{}{}\n{}", opening->setup, opening->header, kStandardHeaders);
  const fs::path folder =
      cache / "lockstep" /
      fmt::format("headers-{}-{:016x}", words(backend).id,
                  std::hash<std::string>()(text + join(compiler, " ") + stamp_of(compiler[0])));
  std::error_code ignored;
  fs::create_directories(folder, ignored);
  const Descriptor lock = lock_folder(folder);
  if (!lock || ::access(folder.c_str(), W_OK) != 0) return {};

  fs::path result = folder / "api.pch";
  if (fs::exists(result, ignored)) return result;

  // Nothing of the learner's takes part, so this is not confined. clang renames its output into
  // place, so an interrupted run leaves nothing that looks finished.
  try {
    write_atomically(folder / "api.hpp", text);
  } catch (const std::runtime_error&) {
    return {};  // A full cache only makes the build slower.
  }
  std::vector<std::string> command = compiler;
  command.insert(command.end(), {"-fpch-instantiate-templates", "-Xclang", "-fno-pch-timestamp",
                                 "-x", "c++-header", folder / "api.hpp", "-o", result});
  return run_command(command).exit_code == 0 ? result : fs::path();
}

}  // namespace lockstep::programs
