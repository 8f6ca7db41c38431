#pragma once

// How Lockstep runs your program. The launches are yours, so all that it chooses is the command
// line and the files. An input or output called NAME is the file NAME.bin in the program's current
// folder, and holds raw numbers with no header.

#include <string>
#include <vector>

#include "course/problem.hpp"

namespace lockstep::five_steps {

/// `./program`, with no arguments. The length of x.bin says how many floats there are.
inline std::vector<std::string> command_line() { return {}; }

/// Lockstep writes x.bin before the program starts, and reads y.bin after it ends. Returns `y`.
inline Array<float> declare_files(Problem& problem, const std::vector<float>& x) {
  problem.input("x", x);
  return problem.output<float>("y", x.size());
}

}  // namespace lockstep::five_steps
