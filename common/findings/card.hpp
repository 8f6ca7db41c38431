#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

// The one description of the card that the emulator stands for. The emulated driver, the CUDA
// runtime, the compilers' options and the inspector's counts all take their figures from here.

namespace lockstep {

/// How a warp reaches memory. These are the same on all of NVIDIA's cards since 2017.
inline constexpr std::uint32_t kModelLanes = 32;
inline constexpr std::uint32_t kSectorBytes = 32;
inline constexpr std::uint32_t kBanks = 32;
inline constexpr std::uint32_t kBankBytes = 4;

/// What a card allows a launch. The defaults are those of CUDA's compute capability 8.0.
struct CardLimits {
  /// The compute capability times ten, and likewise the version of PTX that came with it.
  std::uint32_t capability = 80;
  std::uint32_t ptx_version = 70;

  std::array<std::uint32_t, 3> groups{0x7FFFFFFF, 65535, 65535};
  std::array<std::uint32_t, 3> group_size{1024, 1024, 64};
  std::uint32_t group_threads = 1024;
  /// A group's shared memory, by default and when its kernel has asked for more.
  std::size_t shared_bytes = std::size_t{48} << 10;
  std::size_t shared_bytes_on_request = std::size_t{163} << 10;
  /// The local variables of one thread.
  std::size_t private_bytes = std::size_t{512} << 10;
  std::size_t constant_bytes = std::size_t{64} << 10;
  std::size_t memory_bytes = std::size_t{8} << 30;

  /// What one multiprocessor holds at a time.
  std::uint32_t resident_threads = 2048;
  std::uint32_t resident_groups = 32;
  std::uint32_t resident_registers = 65536;
  std::size_t resident_shared_bytes = std::size_t{164} << 10;
};

inline constexpr CardLimits kEmulatedCard;

/// The options, with spaces between them, that make clang compile CUDA for a card with no toolkit.
std::string clang_cuda_options(const CardLimits& card);

/// The most that an inspected launch may touch, and its most threads. The inspector keeps from 11
/// to 54 bytes about each word that is touched.
inline constexpr std::size_t kMaxInspectedBytes = std::size_t{256} << 20;
inline constexpr std::uint64_t kMaxInspectedThreads = std::uint64_t{1} << 26;

}  // namespace lockstep
