#pragma once

#include <memory>

#include "cudart/builder/build.hpp"
#include "support/process.hpp"

namespace lockstep::cudart {

/// One run of a compiler or a linker over a user's program. It starts at once, and neither it nor
/// its own children outlive this process.
class Compiler {
 public:
  Compiler(const std::vector<std::string>& command, const BuildRequest& request,
           const fs::path& folder);

  /// Waits for the end. Throws KernelError with the compiler's complaints.
  void finish();

 private:
  std::string program_;
  const BuildRequest* request_;
  Descriptor log_ = memory_file();
  Descriptor lifeline_;
  std::unique_ptr<Process> process_;
};

}  // namespace lockstep::cudart
