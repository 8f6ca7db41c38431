#include "host/run/libraries.hpp"

#include <fmt/core.h>

#include <array>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace lockstep::programs {
namespace {

struct KnownLibrary {
  std::string_view name;
  Backend backend;
  std::string_view header;
  std::string_view package;
  /// Empty if it is all in headers.
  std::string_view link_option;
};

// cuBLAS, cuFFT and cuRAND come with the runtime, whether that is NVIDIA's or Lockstep's.
constexpr std::array kKnownLibraries{
    KnownLibrary{"Boost.Compute", Backend::opencl, "boost/compute.hpp", "libboost-dev", ""},
    KnownLibrary{"CLBlast", Backend::opencl, "clblast.h", "libclblast-dev", "-lclblast"},
    KnownLibrary{"CUB", Backend::cuda, "cub/cub.cuh", "libcub-dev", ""},
    KnownLibrary{"Thrust", Backend::cuda, "thrust/version.h", "libthrust-dev", ""},
};

const KnownLibrary& library_called(const std::string& name) {
  std::vector<std::string> names;
  for (const KnownLibrary& library : kKnownLibraries) {
    if (library.name == name) return library;
    names.emplace_back(library.name);
  }
  throw InputError(fmt::format("the lesson asks for the library \"{}\". Lockstep knows only {}.",
                               name, join(names, ", ")));
}

/// With no compiler to ask, the build will say that.
bool lacks_header(std::string_view header) {
  const fs::path clang = find_program({"clang++-19", "clang++"});
  return !clang.empty() &&
         run_command({clang, "-E", "-x", "c++", "-"},
                     fmt::format("#if !__has_include(<{}>)\n#error\n#endif\n", header))
                 .exit_code != 0;
}

}  // namespace

std::vector<std::string> link_options_for(const std::vector<std::string>& libraries,
                                          Backend backend) {
  std::vector<std::string> options;
  std::vector<std::string> missing;
  std::vector<std::string> packages;
  for (const std::string& name : libraries) {
    const KnownLibrary& library = library_called(name);
    if (library.backend != backend) continue;
    if (!library.link_option.empty()) options.emplace_back(library.link_option);
    if (!lacks_header(library.header)) continue;
    missing.push_back(name);
    packages.emplace_back(library.package);
  }
  if (missing.empty()) return options;
  throw Unavailable(fmt::format("this lesson needs {}. Install {} with: sudo apt-get install {}",
                                join(missing, " and "), missing.size() == 1 ? "it" : "them",
                                join(packages, " ")));
}

}  // namespace lockstep::programs
