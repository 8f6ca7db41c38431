#include "host/run/mpi.hpp"

#include <fmt/core.h>

#include <array>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep::programs {
namespace {

// In the environment, a setting that one release of Open MPI does not know is ignored.
constexpr std::array kMpiSettings{
    // Shared memory only, and no time spent in looking for a cluster's network.
    "OMPI_MCA_pml=ob1", "OMPI_MCA_btl=self,vader", "OMPI_MCA_osc=sm",
    "OMPI_MCA_oob_tcp_if_include=lo",
    // mpirun insists on having ssh or the like, even when there is no other machine.
    "OMPI_MCA_plm_rsh_agent=false",
    // Containers forbid one process to read another, and such a read would pass the guards unseen.
    "OMPI_MCA_btl_vader_single_copy_mechanism=none", "OMPI_MCA_smsc=^cma",
    // There may be more ranks than cores.
    "OMPI_MCA_mpi_yield_when_idle=1",
    // When one rank fails, the others end at once, and none prints its stack.
    "OMPI_MCA_odls_base_sigkill_timeout=0", "OMPI_MCA_opal_signal=",
    // hwloc would otherwise start every OpenCL driver, to list its devices.
    "HWLOC_COMPONENTS=-opencl,-gl"};

}  // namespace

OpenMpi::OpenMpi()
    : mpirun_(find_program({"mpirun.openmpi", "mpirun"})), include_folders_(mpi_include_folders()) {
  if (mpirun_.empty() || include_folders_.empty()) {
    throw Unavailable(
        "this lesson needs Open MPI. Install it with: sudo apt-get install libopenmpi-dev "
        "openmpi-bin. On a cluster, load its module.");
  }
  link_options_ = mpi_link_options();

  // A program can make mpirun say anything, so only one of our own shows what the machine lacks.
  const ScratchFolder folder;
  Job job{.folder = folder.path()};
  launch(job, {{"true"}});
  if (supervise(job).succeeded()) return;
  throw Unavailable(
      "mpirun cannot start a rank here. It reaches its ranks through a socket on this machine, "
      "and the sandbox of `lockstep grade` allows no socket to connect. Leave this lesson out "
      "with --lessons, and grade it with --no-sandbox on a machine that you can throw away. If you "
      "are not grading, `mpirun -n 1 true` will say what is wrong.");
}

void OpenMpi::launch(Job& job, const std::vector<std::vector<std::string>>& commands) const {
  job.environment.insert(job.environment.end(), kMpiSettings.begin(), kMpiSettings.end());
  for (const char* variable : {"TMPDIR", "OMPI_MCA_btl_vader_backing_directory"})
    job.environment.push_back(fmt::format("{}={}", variable, job.folder.string()));
  job.command = {mpirun_, "--quiet", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"};
  for (const std::vector<std::string>& command : commands) {
    if (&command != &commands.front()) job.command.emplace_back(":");
    job.command.insert(job.command.end(), {"--host", "localhost", "-n", "1"});
    job.command.insert(job.command.end(), command.begin(), command.end());
  }
}

}  // namespace lockstep::programs
