// Allocating, freeing and asking about memory.

#include <fmt/core.h>

#include "cudart/runtime/copies.hpp"
#include "cudart/runtime/graphs.hpp"
#include "cudart/runtime/host_access.hpp"
#include "cudart/runtime/properties.hpp"
#include "cudart/runtime/trace.hpp"
#include "cudart/runtime/unfilled.hpp"
#include "support/text.hpp"

namespace lockstep::cudart {
namespace {

using Kind = Allocation::Kind;

constexpr std::size_t kPitchStep = 512;

void allocate(Runtime& runtime, Kind kind, void** pointer, std::size_t bytes) {
  void*& result = runtime.result(pointer);
  // A classic: cudaMalloc(&d_struct->data, ...).
  admit_host(runtime, static_cast<void*>(pointer), sizeof(void*), Operation::write);
  result = nullptr;
  if (bytes == 0) return;
  Allocation* made = runtime.memory.allocate(
      kind, bytes, runtime.site, kind == Kind::device && runtime.reporter.settings().inspect);
  // No finding, since a program may well be ready for this.
  if (made == nullptr) throw ApiError{cudaErrorMemoryAllocation};
  if (kind == Kind::managed) trace::mapped(made->traced);
  made->launches_before = runtime.reporter.launches();
  if (kind == Kind::pinned) mark_unfilled(made->begin, bytes);
  result = made->begin;
}

/// What `pointer` is the start of, if the present function is the one that frees it.
Allocation& to_be_freed(Runtime& runtime, void* pointer, std::initializer_list<Kind> kinds) {
  Allocation* allocation = runtime.memory.around(pointer);
  if (allocation == nullptr || !allocation->symbol.empty()) {
    runtime.refuse_argument(
        cudaErrorInvalidValue, "memory that CUDA did not allocate",
        "Memory from malloc goes to free, and from new to delete. Variables are never freed.");
  }
  Finding finding{.kind = FindingKind::bad_launch};
  if (allocation->freed) {
    finding.title = fmt::format("{} is freed twice", allocation->title());
    finding.cure =
        "Free each allocation once. A copy of a pointer, or of an object that frees one in its "
        "destructor, still names the same memory.";
  } else if (std::ranges::count(kinds, allocation->kind) == 0) {
    finding.title = fmt::format("{} is given {}", runtime.function, allocation->title());
    finding.cure = fmt::format("This memory goes to {}.", function_that_frees(*allocation));
  } else if (pointer != allocation->begin) {
    finding.title = fmt::format("{} is given a pointer that has been moved", runtime.function);
    finding.cure = "Keep the pointer to the start of the allocation, and free that one.";
  } else {
    return *allocation;
  }
  finding.related = allocation->history();
  runtime.refuse(cudaErrorInvalidValue, finding);
}

void wait_and_free(Runtime& runtime, void* pointer, std::initializer_list<Kind> kinds) {
  if (pointer == nullptr) return;
  Allocation& allocation = to_be_freed(runtime, pointer, kinds);
  runtime.scheduler.wait_for_everything();
  runtime.unfilled.forget(pointer);
  runtime.memory.release(allocation, runtime.site);
}

/// For the hints, which do nothing here but are checked.
void require_managed(Runtime& runtime, const void* pointer, std::size_t bytes, int device) {
  const Allocation* allocation = runtime.memory.around(pointer);
  if (allocation == nullptr || allocation->kind != Kind::managed) {
    runtime.refuse_argument(cudaErrorInvalidValue, "memory that is not managed",
                            "It applies only to memory from cudaMallocManaged.");
  }
  require_inside(runtime, *allocation, static_cast<const std::byte*>(pointer), bytes, "names");
  if (device < cudaCpuDeviceId || device >= kDevices) throw ApiError{cudaErrorInvalidDevice};
}

/// What graphs hold on a device now, and the most that they have held.
std::pair<std::uint64_t, std::uint64_t> graph_bytes(Runtime& runtime, int device) {
  static std::array<std::uint64_t, kDevices> most{};
  if (device < 0 || device >= kDevices) throw ApiError{cudaErrorInvalidDevice};
  std::uint64_t now = 0;
  for (const Allocation* each : runtime.memory.live()) {
    if (each->is_a_graphs && each->device == device) now += each->bytes;
  }
  most.at(device) = std::max(most.at(device), now);
  return {now, most.at(device)};
}

}  // namespace

Reissue reissue_of_allocation(Runtime& runtime, void** pointer, std::size_t bytes, int device) {
  if (device < 0 || device >= kDevices) throw ApiError{cudaErrorInvalidDevice};
  allocate(runtime, Kind::device, pointer, bytes);
  if (bytes == 0) return {};
  Allocation* made = runtime.memory.around(*pointer);
  made->device = device;
  made->is_a_graphs = true;
  // Until the graph is launched, there is only an address.
  runtime.memory.release(*made, runtime.site);
  return [made](Runtime& later, cudaStream_t /*stream*/) {
    if (!later.memory.revive(*made, later.reporter.settings().inspect))
      throw ApiError{cudaErrorMemoryAllocation};
    graph_bytes(later, made->device);
  };
}

Reissue reissue_of_free(void* pointer) {
  return [pointer](Runtime& runtime, cudaStream_t stream) {
    if (pointer == nullptr) return;
    Allocation& allocation = to_be_freed(runtime, pointer, {Kind::device});
    // It counts as a write, so that it races with any other stream that still needs the memory.
    Work work{.name = runtime.function, .site = runtime.site, .action = [](Work& /*work*/) {
                return Outcome{};
              }};
    work.footprint.add(lockstep::Operation::write,
                       {allocation.begin, allocation.begin + allocation.bytes});
    runtime.scheduler.issue(runtime.stream(stream), std::move(work));
    runtime.scheduler.run_everything();
    runtime.memory.release(allocation, runtime.site);
  };
}

}  // namespace lockstep::cudart

using namespace lockstep::cudart;

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return Runtime::call(__func__,
                       [&](Runtime& runtime) { allocate(runtime, Kind::device, pointer, bytes); });
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    if (Captures::instance().has(stream)) {
      Captures::instance().add(runtime, stream,
                               reissue_of_allocation(runtime, pointer, bytes, present_device));
      return;
    }
    runtime.stream(stream);
    allocate(runtime, Kind::device, pointer, bytes);
  });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    if (width > lockstep::cudart::emulated_card().limits.memory_bytes)
      throw ApiError{cudaErrorMemoryAllocation};
    std::size_t bytes = 0;
    runtime.result(pitch) = lockstep::round_up(width, kPitchStep);
    if (__builtin_mul_overflow(*pitch, height, &bytes)) throw ApiError{cudaErrorMemoryAllocation};
    allocate(runtime, Kind::device, pointer, bytes);
  });
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned /*flags*/) {
  return Runtime::call(__func__,
                       [&](Runtime& runtime) { allocate(runtime, Kind::managed, pointer, bytes); });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return Runtime::call(__func__,
                       [&](Runtime& runtime) { allocate(runtime, Kind::pinned, pointer, bytes); });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned /*flags*/) {
  return Runtime::call(__func__,
                       [&](Runtime& runtime) { allocate(runtime, Kind::pinned, pointer, bytes); });
}

cudaError_t cudaFree(void* pointer) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    wait_and_free(runtime, pointer, {Kind::device, Kind::managed});
  });
}

cudaError_t cudaFreeHost(void* pointer) {
  return Runtime::call(__func__,
                       [&](Runtime& runtime) { wait_and_free(runtime, pointer, {Kind::pinned}); });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    const Reissue issue = reissue_of_free(pointer);
    if (!Captures::instance().add(runtime, stream, issue)) issue(runtime, stream);
  });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned /*flags*/) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    auto* begin = static_cast<std::byte*>(pointer);
    if (pointer == nullptr || bytes == 0)
      runtime.refuse_argument(cudaErrorInvalidValue, "no memory", "Allocate it first.");
    if (runtime.memory.around(pointer) != nullptr ||
        !runtime.memory.gap_around(pointer).has(begin + bytes - 1)) {
      runtime.refuse_argument(cudaErrorHostMemoryAlreadyRegistered,
                              "memory that CUDA already knows",
                              "Register memory from malloc or new, and only once.");
    }
    runtime.memory.add_foreign(Kind::registered, begin, bytes, runtime.site);
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    if (runtime.memory.around(pointer) == nullptr) {
      runtime.refuse_argument(cudaErrorHostMemoryNotRegistered, "memory that is not registered",
                              "Give it the pointer that cudaHostRegister had, and only once.");
    }
    wait_and_free(runtime, pointer, {Kind::registered});
  });
}

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* host_pointer,
                                     unsigned /*flags*/) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    const Allocation* allocation = runtime.memory.around(host_pointer);
    if (allocation == nullptr || allocation->freed || !allocation->is_on_both_sides()) {
      runtime.refuse_argument(cudaErrorInvalidValue, "memory that is not pinned",
                              "Allocate it with cudaHostAlloc and cudaHostAllocMapped.");
    }
    runtime.result(device_pointer) = host_pointer;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    const Allocation* allocation = runtime.memory.around(pointer);
    void* same = const_cast<void*>(pointer);
    cudaPointerAttributes& result = runtime.result(attributes);
    if (allocation == nullptr || allocation->freed || allocation->kind == Kind::shadow) {
      result = {cudaMemoryTypeUnregistered, -2, nullptr, same};
    } else if (allocation->kind == Kind::device) {
      result = {cudaMemoryTypeDevice, allocation->device, same, nullptr};
    } else {
      result = {allocation->kind == Kind::managed ? cudaMemoryTypeManaged : cudaMemoryTypeHost, 0,
                same, same};
    }
  });
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    if (free_bytes != nullptr)
      *free_bytes =
          lockstep::cudart::emulated_card().limits.memory_bytes - runtime.memory.bytes_in_use();
    if (total_bytes != nullptr)
      *total_bytes = lockstep::cudart::emulated_card().limits.memory_bytes;
  });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType which,
                                           void* value) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    const auto [now, most] = graph_bytes(runtime, device);
    const bool is_current =
        which == cudaGraphMemAttrUsedMemCurrent || which == cudaGraphMemAttrReservedMemCurrent;
    runtime.result(static_cast<std::uint64_t*>(value)) = is_current ? now : most;
  });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device,
                                 cudaStream_t stream) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    require_managed(runtime, pointer, bytes, device);
    runtime.scheduler.issue(runtime.stream(stream), {.site = runtime.site});
  });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise /*advice*/,
                          int device) {
  return Runtime::call(__func__,
                       [&](Runtime& runtime) { require_managed(runtime, pointer, bytes, device); });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    runtime.result(pointer) = variable_of(runtime, symbol).begin;
  });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    runtime.result(bytes) = variable_of(runtime, symbol).bytes;
  });
}
