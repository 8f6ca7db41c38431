#include "cudart/runtime/runtime.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>
#include <set>

#include "cudart/runtime/crashes.hpp"
#include "cudart/runtime/graphs.hpp"
#include "cudart/runtime/host_access.hpp"
#include "cudart/runtime/trace.hpp"
#include "support/installation.hpp"
#include "support/text.hpp"

namespace lockstep::cudart {
namespace {

/// A thread's own objects go before any static one, so LLVM is still whole when this runs.
struct EndOfMain {
  ~EndOfMain() {
    Runtime::guarded([](Runtime& runtime) { runtime.finish(); });
  }
};

[[gnu::constructor]] void start_runtime() {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core_files{0, 0};
  ::setrlimit(RLIMIT_CORE, &no_core_files);
  // Settled now, before the program changes folder or makes static objects of its own.
  executable_path();
  installation_root();
  // So that what it has printed is not lost if it is stopped.
  if (!Runtime::instance().reporter.settings().report.empty()) ::setlinebuf(stdout);
  report_crashes();
  marks_unfilled = Runtime::instance().reporter.settings().inspect;
  // Static objects may still call the API, and another thread may be the one to call exit().
  std::atexit([] {
    Runtime::guarded([](Runtime& runtime) {
      runtime.look_for_leaks();
      runtime.reporter.save();
    });
  });
  thread_local const EndOfMain end_of_main;
}

}  // namespace

Reporter Runtime::make_reporter() {
  RunSettings settings = RunSettings::from_environment();
  settings.inspect |= trace::wants_inspection();
  return {Backend::cuda, settings, trace::is_on() ? trace::fault : nullptr};
}

Runtime& Runtime::instance() {
  static auto* const runtime = new Runtime;
  return *runtime;
}

void Runtime::guarded(const std::function<void(Runtime&)>& body) {
  Runtime& runtime = instance();
  const std::scoped_lock lock(runtime.mutex_);
  try {
    body(runtime);
  } catch (const KernelError& error) {
    Finding finding = error.findings().front();
    if (finding.place.line == 0) finding.place = place_of(runtime.site);
    if (finding.code == FindingCode::needs_driver)
      finding.cure = "Do without it here, or run the program on a GPU.";
    runtime.reporter.stop(finding);
  } catch (const std::exception& error) {
    runtime.reporter.give_up(error.what());
  }
}

cudaError_t Runtime::call(const char* name, const std::function<void(Runtime&)>& body) {
  cudaError_t code = cudaSuccess;
  guarded([&](Runtime& runtime) {
    runtime.function = driver_function != nullptr ? driver_function : name;
    runtime.site = present_call_site();
    try {
      if (runtime.scheduler.is_running()) {
        runtime.refuse(
            cudaErrorNotPermitted,
            {.kind = FindingKind::bad_launch,
             .title = fmt::format("{} is called by a stream's host function", name),
             .cure =
                 "Such a function may not call CUDA. Make the call after waiting for the stream."});
      }
      if (runtime.scheduler.sticky_error() == cudaSuccess) body(runtime);
    } catch (const ApiError& error) {
      code = error.code;
    }
    if (runtime.scheduler.sticky_error() != cudaSuccess) code = runtime.scheduler.sticky_error();
    ++epoch;
  });
  if (code != cudaSuccess && code != cudaErrorNotReady) last_error = code;
  return code;
}

void Runtime::refuse(cudaError_t code, Finding finding) {
  finding.place = place_of(site);
  if (finding.label.empty()) finding.label = "this call fails";
  const std::string_view name = function;
  const bool is_a_librarys = name.starts_with("cublas") || name.starts_with("curand") ||
                             contains(lowercase(name), "cufft");
  finding.detail +=
      fmt::format("{}Here the call does nothing, and gives {}.", finding.detail.empty() ? "" : " ",
                  is_a_librarys ? "an error" : cudaGetErrorName(code));
  reporter.add(finding);
  throw ApiError{code};
}

void Runtime::refuse_argument(cudaError_t code, const std::string& what, const std::string& cure) {
  refuse(code, {.kind = FindingKind::bad_launch,
                .title = fmt::format("{} is given {}", function, what),
                .cure = cure});
}

std::size_t Runtime::stream(cudaStream_t handle) {
  // Whatever a graph can hold has gone into it before this point.
  if (Captures::instance().has(handle)) {
    if (!std::string_view(function).starts_with("cudaStream")) {
      throw KernelError(
          Finding{.kind = FindingKind::unsupported,
                  .title = fmt::format("the emulator cannot capture {} into a graph", function),
                  .cure = "Make this call before or after the capture."});
    }
    refuse_argument(cudaErrorStreamCaptureUnsupported, "a stream that is being captured",
                    "Nothing runs during a capture. End it, launch the graph, and wait then.");
  }
  if (handle == nullptr || handle == cudaStreamLegacy) return scheduler.legacy_stream();
  if (handle == cudaStreamPerThread) {
    thread_local std::array<std::size_t, kDevices> own{};
    if (own.at(present_device) == 0) own.at(present_device) = scheduler.open_stream(true);
    return own.at(present_device);
  }
  const auto found = streams.find(handle);
  if (found != streams.end()) return found->second;
  refuse_argument(cudaErrorInvalidResourceHandle, "a stream that does not exist",
                  "Make it with cudaStreamCreate first, and destroy it only after its last use.");
}

Runtime::Event& Runtime::event(cudaEvent_t handle) {
  const auto found = events.find(handle);
  if (found != events.end()) return found->second;
  refuse_argument(cudaErrorInvalidResourceHandle, "an event that does not exist",
                  "Make it with cudaEventCreate first, and destroy it only after its last use.");
}

void Runtime::look_for_leaks() {
  // A few buffers that are set up together, and left to the program's end, do no harm.
  constexpr std::size_t kManyRounds = 3;
  constexpr std::size_t kManyAllocations = 32;
  if (!reporter.settings().inspect || reporter.has_errors()) return;
  std::map<std::vector<std::uint64_t>, std::vector<const Allocation*>> by_site;
  for (const Allocation* each : memory.live()) by_site[each->made.callers].push_back(each);
  for (const auto& [callers, leaked] : by_site) {
    std::set<std::uint64_t> rounds;
    std::size_t bytes = 0;
    for (const Allocation* each : leaked) {
      rounds.insert(each->launches_before);
      bytes += each->bytes;
    }
    if (rounds.size() < kManyRounds && leaked.size() < kManyAllocations) continue;
    reporter.warn({.kind = FindingKind::leak,
                   .place = place_of(leaked[0]->made),
                   .title = fmt::format("{} is allocated again and again, and never freed",
                                        leaked[0]->title()),
                   .label = fmt::format("{} from here are left, with {}",
                                        counted(leaked.size(), "allocation"), in_bytes(bytes)),
                   .detail = "A longer run would use up the memory.",
                   .cure = fmt::format(
                       "Allocate once before the loop, or give each to {} after its last use.",
                       function_that_frees(*leaked[0]))});
  }
}

void Runtime::finish() {
  if (scheduler.is_running()) return;
  is_ending = true;
  scheduler.run_everything();
}

}  // namespace lockstep::cudart
