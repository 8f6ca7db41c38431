#pragma once

#include <cstdio>

#include <string>
#include <vector>

#include "emulator/abi.hpp"

namespace lockstep::emulator {

/// A kernel's printf, with OpenCL's and GLSL's vector conversions such as %v4f.
class Printer {
 public:
  Printer(Backend backend, std::FILE* output) : backend_(backend), output_(output) {}

  /// Takes the next number. A vector comes one element at a time.
  void add(PrintKind kind, std::uint64_t bits) { values_.emplace_back(kind, bits); }
  /// Writes to standard output, using up the numbers.
  void print(std::string_view format);

 private:
  /// `prefix` is the % with its flags, width and precision.
  std::string convert_next(const std::string& prefix, std::string_view length, char conversion);

  Backend backend_;
  std::FILE* output_;
  std::vector<std::pair<PrintKind, std::uint64_t>> values_;
  std::size_t next_ = 0;
};

}  // namespace lockstep::emulator
