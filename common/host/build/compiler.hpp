#pragma once

#include "host/build/build.hpp"
#include "support/job.hpp"

namespace lockstep::cudart {

/// One run of a compiler or a linker over a user's program. It starts at once, and neither it nor
/// its own children outlive this process.
class Compiler {
 public:
  Compiler(const std::vector<std::string>& command, const BuildRequest& request,
           const fs::path& folder);

  /// Waits for the end. Throws KernelError with the compiler's complaints, or returns what it said.
  std::string finish();

 private:
  std::string program_;
  const BuildRequest* request_;
  RunningJob job_;
};

}  // namespace lockstep::cudart
