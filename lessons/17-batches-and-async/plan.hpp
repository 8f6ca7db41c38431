#pragma once

// How Lockstep runs your program. The launches are yours, so all that it chooses is the command
// line and the files. An input or output called NAME is the file NAME.bin in the program's current
// folder, and holds raw numbers with no header.

#include <string>
#include <vector>

#include "course/problem.hpp"

namespace lockstep::batches_and_async {

/// `./program ROUNDS`. There is at least one round, and the number may be odd or even.
inline std::vector<std::string> command_line(std::size_t rounds) {
  return {std::to_string(rounds)};
}

struct Outputs {
  /// The values after the last round, which come from the device.
  Array<float> y;
  /// The sum of `x`, which the host works out for itself.
  Array<float> total;
};

/// Lockstep writes x.bin before the program starts, and reads y.bin and total.bin after it ends.
inline Outputs declare_files(Problem& problem, const std::vector<float>& x) {
  problem.input("x", x);
  return {.y = problem.output<float>("y", x.size()), .total = problem.output<float>("total", 1)};
}

}  // namespace lockstep::batches_and_async
