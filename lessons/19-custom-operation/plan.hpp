#pragma once

// How Lockstep runs your program. The launches are yours, so all that it chooses is the command
// line and the files. An input or output called NAME is the file NAME.bin in the program's current
// folder, and holds raw numbers with no header.

#include <string>
#include <vector>

#include "course/problem.hpp"

namespace lockstep::custom_operation {

/// There are several, so that the program uses one `Filter` more than once.
inline constexpr std::size_t kSignals = 3;

/// `./program SIGNALS TAPS OUTPUTS`, where `outputs` is the length of the result for one signal.
/// Step 1 also gives numbers that do not fit the files. The program must then say why and exit with
/// an error, having launched nothing.
inline std::vector<std::string> command_line(std::size_t taps, std::size_t outputs) {
  return {std::to_string(kSignals), std::to_string(taps), std::to_string(outputs)};
}

/// Lockstep writes these before the program starts. x.bin holds the signals end to end, all of one
/// length, and weights.bin should hold one float for each tap.
inline void declare_inputs(Problem& problem, const std::vector<float>& x,
                           const std::vector<float>& weights) {
  problem.input("x", x);
  problem.input("weights", weights);
}

/// The program leaves the signals' results end to end in y.bin, unless it has refused.
inline Array<float> declare_output(Problem& problem, std::size_t outputs) {
  return problem.output<float>("y", kSignals * outputs);
}

}  // namespace lockstep::custom_operation
