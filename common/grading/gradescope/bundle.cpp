#include "grading/gradescope/bundle.hpp"

#include <fmt/core.h>

#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace lockstep::grading {
namespace {

constexpr std::size_t kMaxBundleBytes = std::size_t{1} << 30;

}  // namespace

void write_bundle(const BundleRequest& request, const fs::path& zip) {
  const std::string package = read_bytes(request.package, kMaxBundleBytes);
  if (!package.starts_with("!<arch>\ndebian-binary")) {
    throw InputError(
        fmt::format("{} is not a Debian package. `cpack` in the build folder makes one.",
                    display_path(request.package)));
  }
  const TemporaryFolder scratch;
  const fs::path source = scratch.path() / "source";
  fs::copy(share_folder() / "gradescope", source, fs::copy_options::recursive);
  for (const char* script : {"setup.sh", "run_autograder"})
    fs::permissions(source / script, fs::perms::owner_exec, fs::perm_options::add);
  write_atomically(source / "lockstep.deb", package);
  write_atomically(source / "options", join(request.options, "\n") + '\n');
  if (!request.course.empty()) {
    fs::create_directory(source / "course");
    for (const char* part : {"course.so", "lockstep-version", "lessons", "kernels", "solutions"}) {
      if (!fs::exists(request.course / part)) continue;
      fs::copy(request.course / part, source / "course" / part, fs::copy_options::recursive);
    }
  }

  // Gradescope looks for the scripts at the top of the archive.
  const CommandResult packed =
      run_command({"env", "-C", source, "zip", "-qr", "../bundle.zip", "."});
  if (packed.exit_code != 0) {
    throw Unavailable(
        fmt::format("{}. If zip is missing, install it with: sudo apt-get install zip",
                    trim(packed.errors + packed.output)));
  }
  write_atomically(zip, read_bytes(scratch.path() / "bundle.zip", 2 * kMaxBundleBytes));
}

}  // namespace lockstep::grading
