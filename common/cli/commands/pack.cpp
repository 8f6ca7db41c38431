#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace lockstep::cli {

ExitCode run_pack(const Options& options) {
  const std::string name = options.full ? "lockstep-full" : "lockstep-portable";
  const std::string archive = options.file.empty() ? name + ".tar.gz" : options.file;
  if (!archive.ends_with(".tar.gz")) {
    throw InputError(fmt::format("the archive's name must end in .tar.gz, unlike {}.", archive));
  }
  const CommandResult result = run_command(
      {"bash", share_folder() / "pack", installation_root(), fs::absolute(archive), name});
  if (result.exit_code != 0)
    throw MachineError(fmt::format("cannot pack: {}", trim(result.errors)));
  print(fmt::format(
      "Wrote {} ({}). Unpack it on the other machine, and run there:\n  {}/lockstep{}\n", archive,
      in_bytes(fs::file_size(archive)), name, options.full ? "" : " self-test"));
  return kPassed;
}

}  // namespace lockstep::cli
