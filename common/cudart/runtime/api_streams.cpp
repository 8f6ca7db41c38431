// Streams and events.

#include <thread>

#include "cudart/runtime/graphs.hpp"

namespace lockstep::cudart {
namespace {

/// Work waits for a call that needs it, but the host may wait for a host function by means of its
/// own, such as a semaphore. So those are run once the host has made no call for a while, and the
/// host is then taken to know that they have ended.
class Reminder {
 public:
  static void add(WorkPointer host_function) {
    static auto* const reminder = new Reminder;
    while (!reminder->waiting_.empty() && !reminder->waiting_.front()->action)
      reminder->waiting_.pop_front();
    reminder->waiting_.push_back(std::move(host_function));
  }

 private:
  static constexpr std::chrono::seconds kPatience{1};

  Reminder() {
    std::thread([this] {
      for (std::uint64_t calls_before = 0;;) {
        std::this_thread::sleep_for(kPatience);
        Runtime::guarded([&](Runtime& runtime) {
          if (std::exchange(calls_before, Runtime::epoch) != Runtime::epoch || runtime.is_ending)
            return;
          for (const WorkPointer& work : std::exchange(waiting_, {})) {
            if (work->action) runtime.scheduler.wait(work);
          }
        });
      }
    }).detach();
  }

  std::deque<WorkPointer> waiting_;
};

void call_from_stream(Runtime& runtime, cudaStream_t stream,
                      const std::function<void()>& function) {
  const auto again = [=](Runtime& later, cudaStream_t lane) {
    call_from_stream(later, lane, function);
  };
  if (Captures::instance().add(runtime, stream, again)) return;
  const auto action = [&runtime, function](Work& /*work*/) {
    // What it may touch differs from what the code that waits for it may.
    ++Runtime::epoch;
    if (!runtime.is_ending) function();
    ++Runtime::epoch;
    return Outcome{};
  };
  Reminder::add(runtime.scheduler.issue(
      runtime.stream(stream), {.name = runtime.function, .site = runtime.site, .action = action}));
}

double time_of(Runtime& runtime, cudaEvent_t handle) {
  const Runtime::Event& event = runtime.event(handle);
  if (!event.marker) {
    runtime.refuse_argument(cudaErrorInvalidResourceHandle, "an event that was never recorded",
                            "Call cudaEventRecord before and after the work that you are timing.");
  }
  if (!event.has_time) {
    runtime.refuse_argument(cudaErrorInvalidResourceHandle, "an event that keeps no time",
                            "Make it without cudaEventDisableTiming.");
  }
  if (!runtime.scheduler.is_known_to_have_ended(*event.marker)) {
    runtime.refuse(
        cudaErrorNotReady,
        {.kind = FindingKind::race,
         .title = "an event's time is read before the wait for it",
         .detail = "cudaEventRecord only puts the event in a stream and returns.",
         .cure = "Call cudaEventSynchronize on the later event first.",
         .related = {{place_of(event.marker->site), "the stream may not have come this far"}}});
  }
  return event.marker->end_time;
}

}  // namespace
}  // namespace lockstep::cudart

using namespace lockstep::cudart;

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return Runtime::call("cudaStreamCreate", [&](Runtime& runtime) {
    if (flags > cudaStreamNonBlocking) {
      runtime.refuse_argument(cudaErrorInvalidValue, "unknown flags",
                              "Use cudaStreamDefault or cudaStreamNonBlocking.");
    }
    cudaStream_t& handle = runtime.result(stream);
    handle = runtime.new_handle<cudaStream_t>();
    runtime.streams[handle] = runtime.scheduler.open_stream(flags != cudaStreamNonBlocking);
  });
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
  return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return Runtime::call(__func__, [&](Runtime& /*runtime*/) {
    // A lower number goes first. It is only a hint, which the emulator ignores.
    constexpr int kGreatestPriority = -5;
    if (least != nullptr) *least = 0;
    if (greatest != nullptr) *greatest = kGreatestPriority;
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    // One that has only joined a capture may go before the capture ends.
    const bool is_guest = Captures::instance().has(stream) &&
                          Captures::instance().frontier_of(stream).origin != stream;
    const std::size_t number = is_guest && runtime.streams.contains(stream)
                                   ? runtime.streams.at(stream)
                                   : runtime.stream(stream);
    if (runtime.streams.erase(stream) == 0) {
      runtime.refuse_argument(cudaErrorInvalidResourceHandle, "the default stream",
                              "Destroy only streams that you have created.");
    }
    runtime.scheduler.close_stream(number);
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    runtime.scheduler.wait(runtime.scheduler.tail(runtime.stream(stream)));
  });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    if (!runtime.scheduler.poll(runtime.scheduler.tail(runtime.stream(stream))))
      throw ApiError{cudaErrorNotReady};
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    if (Captures::instance().wait(stream, event)) return;
    runtime.scheduler.issue(runtime.stream(stream), {.site = runtime.site}, {},
                            runtime.event(event).marker);
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    call_from_stream(runtime, stream, [=] { function(data); });
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void* data,
                                  unsigned /*flags*/) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    call_from_stream(runtime, stream, [=] { function(stream, cudaSuccess, data); });
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return Runtime::call("cudaEventCreate", [&](Runtime& runtime) {
    cudaEvent_t& handle = runtime.result(event);
    handle = runtime.new_handle<cudaEvent_t>();
    runtime.events[handle].has_time = (flags & cudaEventDisableTiming) == 0;
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    runtime.event(event);
    runtime.events.erase(event);
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    Runtime::Event& recorded = runtime.event(event);
    if (Captures::instance().record(event, stream)) return;
    recorded.marker = runtime.scheduler.issue(runtime.stream(stream), {.site = runtime.site});
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return Runtime::call(
      __func__, [&](Runtime& runtime) { runtime.scheduler.wait(runtime.event(event).marker); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    if (!runtime.scheduler.poll(runtime.event(event).marker)) throw ApiError{cudaErrorNotReady};
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    const double later = time_of(runtime, end);
    runtime.result(milliseconds) = static_cast<float>((later - time_of(runtime, start)) * 1000);
  });
}
