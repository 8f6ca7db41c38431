#pragma once

#include "support/files.hpp"

namespace lockstep::grading {

struct BundleRequest {
  /// The .deb that installs Lockstep.
  fs::path package;
  /// A built course to take along; empty for the one in the package.
  fs::path course;
  /// For `lockstep grade`.
  std::vector<std::string> options;
};

/// Writes the zip from which Gradescope's autograder is built.
void write_bundle(const BundleRequest& request, const fs::path& zip);

}  // namespace lockstep::grading
