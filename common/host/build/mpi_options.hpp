#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"

namespace lockstep::programs {

/// MPI dropped its C++ classes in version 3, and Open MPI 4 keeps them in a library of their own.
inline constexpr const char* kWithoutMpiClasses = "OMPI_SKIP_MPICXX";

/// The folders of Open MPI's headers; none if it is not installed.
std::vector<fs::path> mpi_include_folders();
std::vector<std::string> mpi_link_options();

}  // namespace lockstep::programs
