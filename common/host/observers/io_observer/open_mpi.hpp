#pragma once

#include <dlfcn.h>

// As much of Open MPI's binary interface as the observer uses. Lockstep is built before MPI is
// installed, so it cannot include mpi.h.

namespace lockstep::open_mpi {

/// A communicator, a datatype, an operation or a request.
using Handle = void*;
using Status = void;

inline constexpr int kAnySource = -1;
inline constexpr int kNoRank = -2;
inline constexpr int kAnyTag = -1;
inline constexpr int kMaxErrorLength = 256;
inline constexpr Status* kIgnoreStatus = nullptr;

inline Handle world() { return ::dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world"); }
inline Handle null_request() { return ::dlsym(RTLD_DEFAULT, "ompi_request_null"); }

/// Calls a function by its name. Every MPI_ function has a second name that starts with PMPI_,
/// which the standard keeps for observers such as this.
template <class... Arguments>
int call(const char* name, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments...)>(::dlsym(RTLD_DEFAULT, name))(arguments...);
}

}  // namespace lockstep::open_mpi
