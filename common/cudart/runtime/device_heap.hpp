#pragma once

#include "cudart/runtime/runtime.hpp"

namespace lockstep::cudart {

/// `malloc`, `new` and their opposites in one run of a kernel. Each block is an allocation of its
/// own, and so has its bounds checked.
class DeviceHeap {
 public:
  enum class Use : std::uint8_t {
    plain,
    /// The inspector holds on to what it has seen, so blocks are freed only at the end.
    inspected,
    /// The run will be taken back, with all that it allocates and frees.
    rehearsed,
  };

  DeviceHeap(Runtime& runtime, CallSite site, int device, Use use)
      : runtime_(&runtime), site_(std::move(site)), device_(device), use_(use) {}
  DeviceHeap(const DeviceHeap&) = delete;
  DeviceHeap& operator=(const DeviceHeap&) = delete;
  ~DeviceHeap();

  /// As BoundLaunch::heap.
  void* operator()(std::size_t bytes, void* freed);

 private:
  void* allocate(std::size_t bytes);
  void release(void* block);

  Runtime* runtime_;
  CallSite site_;
  int device_;
  Use use_;
  std::mutex mutex_;
  std::set<Allocation*> to_release_;
};

}  // namespace lockstep::cudart
