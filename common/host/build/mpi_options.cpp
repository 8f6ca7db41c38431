#include "host/build/mpi_options.hpp"

#include "support/process.hpp"
#include "support/text.hpp"

namespace lockstep::programs {
namespace {

/// Open MPI's compiler wrapper answers such questions. That of another MPI gives nothing.
std::vector<std::string> ask_wrapper(const std::string& question) {
  const fs::path wrapper = find_program({"mpicxx.openmpi", "mpicxx"});
  if (wrapper.empty()) return {};
  const CommandResult answer = run_command({wrapper, "--showme:" + question});
  if (answer.exit_code != 0 || trim(answer.output).empty()) return {};
  return split(trim(answer.output), ' ');
}

}  // namespace

std::vector<fs::path> mpi_include_folders() {
  std::vector<fs::path> folders;
  for (const std::string& folder : ask_wrapper("incdirs")) {
    if (fs::exists(fs::path(folder) / "mpi.h")) folders.emplace_back(folder);
  }
  return folders;
}

std::vector<std::string> mpi_link_options() {
  std::vector<std::string> options;
  for (const std::string& folder : ask_wrapper("libdirs")) options.push_back("-L" + folder);
  options.emplace_back("-lmpi");
  return options;
}

}  // namespace lockstep::programs
