#pragma once

// How Lockstep runs your program. The launches are yours, so all that it chooses is the command
// line and the files. An input or output called NAME is the file NAME.bin in the program's current
// folder, and holds raw numbers with no header.

#include <cstdint>
#include <string>
#include <vector>

#include "course/problem.hpp"

namespace lockstep::parallel_queues {

/// `./program FIRST COUNT CHUNK` takes `count` elements of the sequence, from the index `first`, in
/// chunks of `chunk`. The last chunk may be short, and an index may not fit in 32 bits.
inline std::vector<std::string> command_line(std::uint64_t first, std::uint64_t count,
                                             std::uint64_t chunk) {
  return {std::to_string(first), std::to_string(count), std::to_string(chunk)};
}

/// The whole sequence would fill gigabytes, so key.bin holds only the word that the program makes
/// it from. The program leaves one word for each chunk in sums.bin. Returns `sums`.
inline Array<std::uint32_t> declare_files(Problem& problem, std::uint32_t key, std::size_t chunks) {
  problem.input("key", std::vector{key});
  return problem.output<std::uint32_t>("sums", chunks);
}

}  // namespace lockstep::parallel_queues
