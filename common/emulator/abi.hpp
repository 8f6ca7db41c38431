#pragma once

#include <array>
#include <cstdint>

#include "emulator/headers/codes.h"
#include "inspect/event_sink.hpp"

// The structures that generated code and the scheduler both read and write.

namespace lockstep::emulator {

class GroupRunner;

inline constexpr std::size_t kMaxLanes = 64;

/// What the threads of the running group have in common.
struct GroupState {
  /// By LockstepId. The entries that differ between threads are in ThreadState.
  std::array<std::uint32_t, kLockstepGlobalOffset + 3> ids{};
  /// One for each parameter: an address, or a number's bits. See Unit for GLSL.
  const std::uint64_t* arguments = nullptr;
  std::byte* shared = nullptr;
  /// For loops over threads: the arrays of the values that outlast a phase.
  std::byte* kept = nullptr;
  /// For Schedule::rows: what to run, and for how many threads from the given one on.
  std::uint32_t phase = 0;
  std::uint32_t row_length = 0;

  GroupRunner* runner = nullptr;
  /// These two are set only for a watched launch.
  inspect::EventSink* events = nullptr;
  const inspect::OpenRequest* open_requests = nullptr;
  inspect::Transfer transfer;
};

/// ThreadState::wait is a site's id or one of these.
inline constexpr std::uint32_t kFinished = ~0U;
inline constexpr std::uint32_t kRunnable = ~1U;

struct ThreadState {
  GroupState* group = nullptr;
  /// The suspended coroutine, whose first word is the function that resumes it.
  void* frame = nullptr;
  /// In its place, for Schedule::rows.
  std::uint32_t phase = 0;
  std::uint32_t wait = kRunnable;
  /// A barrier's reach, or a warp operation's flags.
  std::uint32_t flags = 0;
  std::array<std::uint32_t, 3> local_id{};
  std::uint32_t local_index = 0;
  /// Given to a barrier or a warp operation, and replaced by its result.
  std::uint64_t value = 0;
  std::uint64_t stamp = 0;
  std::uint64_t mask = 0;
  std::uint32_t operand = 0;
  inspect::Origin origin = 0;
  std::byte* private_memory = nullptr;
  /// The iterations so far of each loop around the site that the thread waits at.
  std::array<std::uint32_t, inspect::kMaxLoopDepth> trips{};
};

/// For Schedule::rows: these members of ThreadState for each of 64 threads, side by side so that
/// vector code can write them. Those threads' other arrays follow.
struct Requests {
  std::array<std::uint32_t, kMaxLanes> phase, wait, flags, operand;
  std::array<std::uint64_t, kMaxLanes> value, mask;
};

/// How generated code is run.
enum class Schedule : std::uint8_t {
  /// One call runs the whole group, in loops over its threads.
  groups,
  /// One call runs a row of threads up to the next place where each waits.
  rows,
  /// One call runs one thread from start to end.
  threads,
  /// A thread stops at each barrier, warp operation or spin, and is resumed through its frame.
  coroutines,
};

inline constexpr std::size_t kFrameAlignment = 128;

/// For the hook that collects printf's arguments.
enum class PrintKind : std::uint8_t { integer, floating, pointer };

}  // namespace lockstep::emulator
