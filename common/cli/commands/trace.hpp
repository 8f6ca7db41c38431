#pragma once

#include "cli/context.hpp"
#include "cli/keyboard.hpp"

namespace lockstep::cli {

struct TraceWords {
  std::string group;
  std::string thread;
  std::optional<std::uint64_t> launch;
  std::optional<std::uint64_t> barrier;
};

/// `lockstep trace`, on a file of kernels or on a lesson.
ExitCode trace_file(const Options& options, const TraceWords& words);

/// Whether a key of the learner's loop opens the trace: a digit, for a thread, or `m`, for memory.
bool is_trace_key(char key);

/// Shows the trace of the case that the verdict failed on, starting from what `key` asks for, until
/// the learner goes back. Returns why it could not, or nothing.
std::string browse_trace(Context& context, const Verdict& verdict, Keyboard& keyboard, char key);

}  // namespace lockstep::cli
