#pragma once

// How Lockstep runs your program. The launches are yours, so all that it chooses is the command
// line and the files. An input or output called NAME is the file NAME.bin in the program's current
// folder, and holds raw numbers with no header.

#include <cstdint>
#include <string>
#include <vector>

#include "course/problem.hpp"

namespace lockstep::lottery {

/// `./program STAGE` runs the pipeline as far as "tickets", "ends" or "winner".
inline std::vector<std::string> command_line(const std::string& stage) { return {stage}; }

/// features.bin holds the matrix row by row, weights.bin one float for each column, and drawn.bin
/// one ticket's number. The program leaves `count` words in STAGE.bin. Returns that output.
inline Array<std::uint32_t> declare_files(Problem& problem, const std::vector<float>& features,
                                          const std::vector<float>& weights, std::uint32_t drawn,
                                          const std::string& stage, std::size_t count) {
  problem.input("features", features);
  problem.input("weights", weights);
  problem.input("drawn", std::vector{drawn});
  return problem.output<std::uint32_t>(stage, count);
}

}  // namespace lockstep::lottery
