#pragma once

#include <string>
#include <vector>

#include "findings/language.hpp"

namespace lockstep::programs {

/// What a program is built with, besides its API.
struct Needs {
  /// By the names in libraries.cpp. Those of another language are passed over.
  std::vector<std::string> libraries;
  bool mpi = false;
};

/// The options that link those of the libraries that serve `backend`. Throws Unavailable, with the
/// remedy, if one is not installed, and InputError if a name is not known.
std::vector<std::string> link_options_for(const std::vector<std::string>& libraries,
                                          Backend backend);

}  // namespace lockstep::programs
