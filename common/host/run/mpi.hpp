#pragma once

#include <string>
#include <vector>

#include "host/build/mpi_options.hpp"
#include "support/job.hpp"

namespace lockstep::programs {

/// This machine's Open MPI.
class OpenMpi {
 public:
  /// Throws Unavailable, with the remedy, if it is not installed or cannot start a rank here.
  OpenMpi();

  [[nodiscard]] const std::vector<fs::path>& include_folders() const { return include_folders_; }
  [[nodiscard]] const std::vector<std::string>& link_options() const { return link_options_; }

  /// Makes `job` start one rank for each of `commands`, on this machine alone and over shared
  /// memory. All that MPI leaves behind is in the job's folder.
  void launch(Job& job, const std::vector<std::vector<std::string>>& commands) const;

 private:
  fs::path mpirun_;
  std::vector<fs::path> include_folders_;
  std::vector<std::string> link_options_;
};

}  // namespace lockstep::programs
