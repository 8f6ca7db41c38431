#pragma once

#include <cuda_calls.h>

#include <bit>
#include <mutex>
#include <set>

#include "cudart/runtime/kernels.hpp"
#include "cudart/runtime/scheduler.hpp"
#include "cudart/runtime/unfilled.hpp"

namespace lockstep::cudart {

/// Thrown to end a call of the API with an error.
struct ApiError {
  cudaError_t code;
};

/// The emulated devices, and all that the program has made on them.
class Runtime {
 public:
  struct Event {
    bool has_time = true;
    /// Null until it is recorded.
    WorkPointer marker;
    int device = present_device;
  };

  /// Never destroyed, since a program's own static objects may still call the API.
  static Runtime& instance();

  /// Runs the body of one function of the API under the lock, and turns its end into an error code.
  static cudaError_t call(const char* name, const std::function<void(Runtime&)>& body);
  /// The same for what the program does outside the API. A failure there ends the program.
  static void guarded(const std::function<void(Runtime&)>& body);

  /// Reports a misuse at the present call, and returns `code` to the program.
  [[noreturn]] void refuse(cudaError_t code, Finding finding);
  /// The same for an argument that is plainly wrong. `what` completes "cudaX is given ...".
  [[noreturn]] void refuse_argument(cudaError_t code, const std::string& what,
                                    const std::string& cure);
  /// Where a call is to put its result.
  template <class T>
  T& result(T* pointer) {
    if (pointer == nullptr) {
      refuse_argument(cudaErrorInvalidValue, "a null pointer for its result",
                      "Pass the address of your variable, as in `&x`.");
    }
    return *pointer;
  }

  /// The scheduler's number for a stream.
  std::size_t stream(cudaStream_t handle);
  Event& event(cudaEvent_t handle);
  /// Handles are never used twice, so that a stale one is known for what it is.
  template <class Handle>
  Handle new_handle() {
    return std::bit_cast<Handle>(++handles_);
  }

  /// Runs what is left when main() has returned.
  void finish();
  /// Warns of each line that keeps allocating memory which is not freed.
  void look_for_leaks();

  Reporter reporter = make_reporter();
  AddressSpace memory;
  Scheduler scheduler{reporter, memory};
  Kernels kernels{memory};
  /// Each device that may use another's memory, and that other.
  std::set<std::pair<int, int>> peers;
  UnfilledMemory unfilled;
  std::map<cudaStream_t, std::size_t> streams;
  std::map<cudaEvent_t, Event> events;

  /// The present call.
  const char* function = "";
  CallSite site;
  /// The program's own memory may be gone by now.
  bool is_ending = false;

  /// Rises whenever what the host may touch could have changed.
  static inline std::atomic<std::uint64_t> epoch = 1;
  /// While a function of the driver API is at work: its name, in place of the runtime's own.
  static inline thread_local const char* driver_function = nullptr;
  /// What cudaGetLastError gives this thread.
  static inline thread_local cudaError_t last_error = cudaSuccess;

 private:
  static Reporter make_reporter();

  std::recursive_mutex mutex_;
  std::uintptr_t handles_ = 0x5000;
};

}  // namespace lockstep::cudart
