#include "cudart/runtime/crashes.hpp"

#include <execinfo.h>
#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

#include "cudart/runtime/faults.hpp"
#include "cudart/runtime/runtime.hpp"

namespace lockstep::cudart {
namespace {

// The handler reads debug information, which takes more stack than most.
constexpr std::size_t kHandlerStackBytes = std::size_t{1} << 20;
constexpr Range kNearNull{0, std::size_t{1} << 20};
constexpr std::uintptr_t kLargestFrame = std::uintptr_t{16} << 30;
constexpr unsigned kSecondsToReport = 20;

/// Where the main thread's stack would be if it had no limit.
Range deep_stack;

Finding crash_in_kernel(const Work& work, const void* address) {
  return {.kind = FindingKind::crash,
          .place = place_of(work.site),
          .title = fmt::format("the kernel `{}` crashed", work.name),
          .label = "launched here",
          .detail = kNearNull.has(address) ? "It used a null pointer."
                                           : "It used memory that is in no allocation.",
          .cure = "`lockstep inspect` on this file names the line and the thread."};
}

Finding crash_on_host(int signal, const void* address) {
  Finding finding{.kind = FindingKind::crash, .title = "the host code crashed"};
  if (signal == SIGABRT) {
    finding.title = "the program aborted";
    finding.detail =
        "The usual causes are a failed assertion, an exception that nothing caught, and a heap "
        "damaged by a write past the end of an array.";
  } else if (signal == SIGFPE) {
    finding.label = "an integer is divided by zero";
  } else if (signal == SIGILL || signal == SIGTRAP) {
    finding.label = "it reached code whose behaviour C++ does not define";
  } else if (kNearNull.has(address)) {
    finding.label = "it uses a null pointer";
  } else if (deep_stack.has(address) && !is_mapped(address)) {
    finding.label = "the stack has overflowed";
    finding.cure = "Local arrays must fit in a few MiB. Use std::vector or malloc for large ones.";
  } else {
    finding.label = "it uses memory that is not its own";
    finding.cure = "Look for an index past the end of an array, or a pointer that was never set.";
  }
  return finding;
}

// Little of this is safe in a handler, but the program is ending anyway, and an alarm ends it if
// this gets stuck. The lock is not taken, since the thread that runs a kernel holds it.
void on_crash(int signal, siginfo_t* about, void* /*context*/) {
  static std::atomic_flag is_reporting;
  while (is_reporting.test_and_set()) ::pause();
  ::alarm(kSecondsToReport);

  // The frames are this function, the signal's trampoline, and the instruction at fault.
  std::array<void*, 3> frames{};
  ::backtrace(frames.data(), frames.size());
  Runtime& runtime = Runtime::instance();
  const Work* running = runtime.scheduler.running();
  const bool has_address = signal == SIGSEGV || signal == SIGBUS;
  if (running != nullptr && running->kind == record::Work::kernel && has_address) {
    runtime.reporter.add_if_first(crash_in_kernel(*running, about->si_addr));
  } else {
    const Allocation* allocation = has_address ? runtime.memory.around(about->si_addr) : nullptr;
    Finding finding = allocation != nullptr && allocation->freed
                          ? use_after_free(*allocation)
                          : crash_on_host(signal, about->si_addr);
    finding.place = place_of(call_site_at(frames.back()));
    if (finding.place.line == 0) finding.place = place_of(present_call_site());
    runtime.reporter.add_if_first(finding);
  }
  runtime.reporter.end(128 + signal);
}

}  // namespace

void report_crashes() {
  // The first backtrace loads a library, which is better done now.
  present_call_site();
  deep_stack = {std::bit_cast<std::uintptr_t>(__builtin_frame_address(0)) - kLargestFrame,
                kLargestFrame};
  static auto* const room = new Mapping(kHandlerStackBytes);
  const stack_t stack{.ss_sp = room->data(), .ss_flags = 0, .ss_size = room->size()};
  ::sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_sigaction = on_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT})
    ::sigaddset(&action.sa_mask, signal);
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT})
    ::sigaction(signal, &action, nullptr);
}

}  // namespace lockstep::cudart
