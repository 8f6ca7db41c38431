#pragma once

// How Lockstep runs your program. The launches are yours, so all that it chooses is the command
// line and the files. An input or output called NAME is the file NAME.bin in the program's current
// folder, and holds raw numbers with no header.

#include <string>
#include <vector>

#include "course/problem.hpp"

namespace lockstep::several_devices {

/// `mpirun -n RANKS ./program WIDTH HEIGHT STEPS`. The box's depth follows from the size of its
/// file, and is at least the number of ranks.
inline std::vector<std::string> command_line(std::size_t width, std::size_t height,
                                             std::size_t steps) {
  return {std::to_string(width), std::to_string(height), std::to_string(steps)};
}

/// field.bin holds the box's floats plane by plane, and each plane row by row. Every rank may read
/// it. One rank leaves the box in result.bin, in the same order. Returns `result`.
inline Array<float> declare_files(Problem& problem, const std::vector<float>& field) {
  problem.input("field", field);
  return problem.output<float>("result", field.size());
}

}  // namespace lockstep::several_devices
