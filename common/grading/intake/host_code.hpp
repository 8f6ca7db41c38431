#pragma once

#include <optional>
#include <string>

namespace lockstep::grading {

/// If a CUDA or OpenCL kernel's file has a main(): the same file, with the same line numbers, but
/// with blanks in place of that test program, its helpers and the headers that only they need.
std::optional<std::string> without_test_program(const std::string& source, bool is_cuda);

}  // namespace lockstep::grading
