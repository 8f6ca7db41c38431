#pragma once

#include "cudart/runtime/runtime.hpp"

// A call of cuBLAS, cuFFT or cuRAND is work in a stream whose operands are known beforehand. So its
// pointers, its sizes and its order with other work are checked as a copy's are.

namespace lockstep::cudart {

/// Equal runs of bytes, such as the columns of a matrix.
struct Operand {
  enum Use : std::uint8_t { kIn, kOut, kInOut };

  /// As the library's manual has it.
  const char* name = "";
  const void* address = nullptr;
  Use use = kIn;
  std::size_t run_bytes = 0;
  std::size_t runs = 1;
  std::size_t stride_bytes = 0;
};

/// Refuses the present call if an operand is not all in memory that the device can reach. Returns
/// null if the work has gone into a graph.
WorkPointer issue_library_call(Runtime& runtime, cudaStream_t stream,
                               const std::vector<Operand>& operands,
                               const std::function<void()>& compute);

/// What a library's handles stand for. Never destroyed, like the runtime.
template <class Handle, class State>
class Handles {
 public:
  /// `maker` names the function that makes one.
  explicit Handles(const char* maker) : maker_(maker) {}

  void add(Handle handle, State state) { (*states_)[handle] = std::move(state); }
  State& of(Runtime& runtime, Handle handle) {
    const auto found = states_->find(handle);
    if (found != states_->end()) return found->second;
    runtime.refuse_argument(
        cudaErrorInvalidResourceHandle, "a handle that does not exist",
        std::string("Make it with ") + maker_ + " first, and destroy it only after its last use.");
  }
  void erase(Runtime& runtime, Handle handle) {
    of(runtime, handle);
    states_->erase(handle);
  }

 private:
  const char* maker_;
  std::map<Handle, State>* states_ = new std::map<Handle, State>;
};

/// A library's own codes for a call that works, has a bad handle or argument, or meets an earlier
/// fault.
template <class Status>
struct Statuses {
  Status success, bad_handle, bad_argument, failure;

  Status call(const char* name, const std::function<void(Runtime&)>& body) const {
    // A library's errors are not the runtime's.
    const cudaError_t earlier = Runtime::last_error;
    const cudaError_t error = Runtime::call(name, body);
    Runtime::last_error = earlier;
    if (error == cudaSuccess) return success;
    if (error == cudaErrorInvalidResourceHandle) return bad_handle;
    return error == cudaErrorInvalidValue ? bad_argument : failure;
  }

  template <class Handle, class State>
  Status create(const char* name, Handles<Handle, State>& all, Handle* handle,
                const State& state) const {
    return call(name, [&](Runtime& runtime) {
      // cuFFT's handles are numbers, and the others' are pointers.
      using Wide = std::conditional_t<std::is_pointer_v<Handle>, Handle, std::uintptr_t>;
      runtime.result(handle) = static_cast<Handle>(runtime.new_handle<Wide>());
      all.add(*handle, state);
    });
  }

  template <class Handle, class State>
  Status destroy(const char* name, Handles<Handle, State>& all, Handle handle) const {
    return call(name, [&](Runtime& runtime) { all.erase(runtime, handle); });
  }
};

}  // namespace lockstep::cudart
