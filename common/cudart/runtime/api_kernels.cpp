// Launches, and the calls that clang generates to register a program's kernels and variables.

#include <fmt/core.h>

#include "compute/validation.hpp"
#include "cudart/runtime/graphs.hpp"
#include "cudart/runtime/kernel_launch.hpp"
#include "cudart/runtime/properties.hpp"
#include "cudart/runtime/trace.hpp"
#include "support/text.hpp"

namespace lockstep::cudart {
namespace {

struct Configuration {
  dim3 blocks{};
  dim3 threads{};
  std::size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
  CallSite site;
  bool is_cooperative = false;
};

/// A stack, because a launch's arguments may themselves launch kernels. It outlives its thread's
/// other objects, whose destructors may too.
std::vector<Configuration>& configurations() {
  thread_local auto* const stack = new std::vector<Configuration>;
  return *stack;
}

/// The line with the `<<<`. The call of cudaLaunchKernel that follows is in a generated stub.
thread_local std::array<std::uint64_t, 4> launch_callers{};
/// The stub was called as a plain function, which the compiler cannot stop if it is by a pointer.
thread_local bool lacks_configuration = false;

Kernels::Entry& entry_of(Runtime& runtime, const void* stub) {
  if (Kernels::Entry* entry = runtime.kernels.find(stub)) return *entry;
  runtime.refuse_argument(cudaErrorInvalidDeviceFunction, "a function that is no kernel",
                          "Name a `__global__` function.");
}

const Signature& signature_of(Runtime& runtime, Kernels::Entry& entry) {
  const Stopwatch compiling;
  const Signature& signature =
      runtime.kernels.compiled(entry, {.inspect = runtime.reporter.settings().inspect}).signature;
  runtime.scheduler.discount(compiling.seconds());
  return signature;
}

std::size_t dynamic_shared_limit(const Kernels::Entry& entry, const Signature& kernel) {
  return entry.max_dynamic_shared_bytes.value_or(
      kEmulatedCard.shared_bytes -
      std::min(kEmulatedCard.shared_bytes, kernel.static_shared_bytes));
}

void check_launch(Runtime& runtime, const Kernels::Entry& entry, const Signature& kernel,
                  const LaunchShape& shape, std::size_t shared_bytes) {
  const auto refuse = [&](cudaError_t code, const std::string& why, const std::string& cure) {
    runtime.refuse(code, {.kind = FindingKind::bad_launch,
                          .title = fmt::format("`{}` is not launched", kernel.name),
                          .detail = why,
                          .cure = cure + " cudaGetLastError() after a launch shows such errors."});
  };
  if (const std::string fault = shape_fault(shape, device_limits()); !fault.empty()) {
    refuse(cudaErrorInvalidConfiguration, fault,
           shape.groups.count() == 0 ? "Round the number of blocks up, as in `(n + size - 1) / "
                                       "size`, and launch nothing when n is 0."
                                     : "The order is <<<blocks, threads in each block>>>.");
  }
  if (kernel.max_group_threads != 0 && shape.group_size.count() > kernel.max_group_threads) {
    refuse(cudaErrorInvalidValue,
           fmt::format("Each block has {} threads, and its __launch_bounds__ allows {}.",
                       shape.group_size.count(), kernel.max_group_threads),
           "Use smaller blocks, or raise the bound.");
  }
  if (kernel.static_shared_bytes > kEmulatedCard.shared_bytes ||
      shared_bytes > dynamic_shared_limit(entry, kernel)) {
    refuse(
        cudaErrorInvalidValue,
        fmt::format("It declares {} of shared memory, and the launch asks for {} more. A block "
                    "may have {} in all.",
                    counted(kernel.static_shared_bytes, "byte"), with_commas(shared_bytes),
                    with_commas(std::min(kEmulatedCard.shared_bytes, kernel.static_shared_bytes) +
                                dynamic_shared_limit(entry, kernel))),
        "Use smaller tiles, or raise the dynamic part's limit with cudaFuncSetAttribute.");
  }
}

void launch(Runtime& runtime, const void* stub, const Configuration& how, void** arguments) {
  if (Captures::instance().has(how.stream)) {
    if (how.is_cooperative) runtime.stream(how.stream);  // Which refuses it by name.
    Captures::instance().add(
        runtime, how.stream,
        reissue_of_launch(runtime, {const_cast<void*>(stub), how.blocks, how.threads,
                                    static_cast<unsigned>(how.shared_bytes), arguments}));
    return;
  }
  Kernels::Entry& entry = entry_of(runtime, stub);
  const std::size_t stream = runtime.stream(how.stream);
  if (runtime.scheduler.device_of(stream) != present_device) {
    runtime.refuse_argument(cudaErrorInvalidResourceHandle, "another device's stream",
                            "Call cudaSetDevice with the device on which the stream was made.");
  }
  const Signature& kernel = signature_of(runtime, entry);
  const auto [x, y, z] = how.blocks;
  const auto [width, height, depth] = how.threads;
  check_launch(runtime, entry, kernel, {{x, y, z}, {width, height, depth}}, how.shared_bytes);
  if (!std::exchange(entry.was_launched, true)) trace::build(kernel.name, runtime.site);

  const auto bound = std::make_shared<KernelLaunch>(
      runtime, entry, inspect::Geometry{{x, y, z}, {width, height, depth}}, how.shared_bytes,
      arguments, how.is_cooperative);
  Work work{record::Work::kernel, kernel.name, runtime.site,
            [bound](Work& self) { return bound->run(self); }};
  work.bounds = bound->bounds();
  for (const std::byte* pointer : bound->pointers()) {
    const Allocation* allocation = runtime.memory.around(pointer);
    if (allocation != nullptr && allocation->is_on_both_sides())
      work.shared_with_host.push_back(allocation->begin);
  }
  runtime.scheduler.issue(stream, std::move(work), bound->accesses());
}

int resident_blocks(Runtime& runtime, const void* stub, int threads, std::size_t shared_bytes) {
  const cudaDeviceProp device = device_properties();
  shared_bytes += signature_of(runtime, entry_of(runtime, stub)).static_shared_bytes;
  const int warps = ((threads - 1) / device.warpSize) + 1;
  if (threads > device.maxThreadsPerBlock) return 0;
  return std::min({device.maxBlocksPerMultiProcessor,
                   device.maxThreadsPerMultiProcessor / device.warpSize / warps,
                   static_cast<int>(device.sharedMemPerMultiprocessor /
                                    std::max<std::size_t>(shared_bytes, 1))});
}

}  // namespace

Reissue reissue_of_launch(Runtime& runtime, const cudaKernelNodeParams& node) {
  std::vector<std::vector<std::byte>> values;
  for (const Parameter& parameter :
       signature_of(runtime, entry_of(runtime, node.func)).parameters) {
    const auto* value =
        static_cast<const std::byte*>((&runtime.result(node.kernelParams))[values.size()]);
    values.emplace_back(
        value,
        value + (parameter.kind == Parameter::Kind::buffer ? sizeof(void*) : parameter.bytes));
  }
  return [node, values](Runtime& later, cudaStream_t stream) mutable {
    std::vector<void*> arguments;
    arguments.reserve(values.size());
    for (std::vector<std::byte>& value : values) arguments.push_back(value.data());
    launch(later, node.func, {node.gridDim, node.blockDim, node.sharedMemBytes, stream},
           arguments.data());
  };
}

}  // namespace lockstep::cudart

using namespace lockstep::cudart;

// NOLINTBEGIN(bugprone-reserved-identifier): clang fixes these names.
extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
  // Its second word points to what clang embedded, which the build has made the file's number.
  const char* number = static_cast<const char**>(wrapper)[1];
  Runtime::guarded([&](Runtime& runtime) { runtime.kernels.begin_file(std::stoul(number)); });
  return static_cast<void**>(wrapper);
}

void __cudaRegisterFunction(void** /*binary*/, const void* stub, const char* symbol) {
  Runtime::guarded([&](Runtime& runtime) { runtime.kernels.add_kernel(stub, symbol); });
}

void __cudaRegisterVar(void** /*binary*/, void* shadow, const char* symbol) {
  Runtime::guarded([&](Runtime& runtime) { runtime.kernels.add_variable(shadow, symbol); });
}

void __cudaRegisterFatBinaryEnd(void** /*binary*/) {
  Runtime::guarded([](Runtime& runtime) { runtime.kernels.end_file(); });
}

void __cudaUnregisterFatBinary(void** /*binary*/) {}

unsigned __cudaPushCallConfiguration(dim3 blocks, dim3 threads, size_t shared_bytes,
                                     cudaStream_t stream) {
  configurations().push_back({blocks, threads, shared_bytes, stream, present_call_site()});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* blocks, dim3* threads, size_t* shared_bytes,
                                       cudaStream_t* stream) {
  lacks_configuration = configurations().empty();
  if (lacks_configuration) return cudaErrorMissingConfiguration;
  const Configuration how = std::move(configurations().back());
  configurations().pop_back();
  std::tie(*blocks, *threads, *shared_bytes, *stream) =
      std::tie(how.blocks, how.threads, how.shared_bytes, how.stream);
  std::copy_n(how.site.callers.begin(), std::min(how.site.callers.size(), launch_callers.size()),
              launch_callers.begin());
  return cudaSuccess;
}
}
// NOLINTEND(bugprone-reserved-identifier)

cudaError_t cudaLaunchKernel(const void* kernel, dim3 blocks, dim3 threads, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  const auto callers = std::exchange(launch_callers, {});
  const bool is_plain_call = std::exchange(lacks_configuration, false);
  return Runtime::call("a launch", [&](Runtime& runtime) {
    if (is_plain_call) {
      runtime.refuse(cudaErrorMissingConfiguration,
                     {.kind = lockstep::FindingKind::bad_launch,
                      .title = "a kernel is called like a plain function",
                      .label = "it is called through a pointer, with no `<<<>>>`",
                      .cure = "Launch it as `pointer<<<blocks, threads>>>(...)`."});
    }
    if (callers[0] != 0)
      runtime.site.callers.assign(callers.begin(), std::ranges::find(callers, 0));
    launch(runtime, kernel, {blocks, threads, shared_bytes, stream}, arguments);
  });
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 blocks, dim3 threads,
                                        void** arguments, size_t shared_bytes,
                                        cudaStream_t stream) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    const std::uint64_t asked = std::uint64_t{blocks.x} * blocks.y * blocks.z;
    const auto room =
        static_cast<std::uint64_t>(device_properties().multiProcessorCount) *
        resident_blocks(runtime, kernel,
                        static_cast<int>(std::max(1U, threads.x * threads.y * threads.z)),
                        shared_bytes);
    if (asked > room) {
      runtime.refuse_argument(
          cudaErrorCooperativeLaunchTooLarge,
          fmt::format("{} blocks, and the device holds {} of them at once", asked, room),
          "Launch as many as cudaOccupancyMaxActiveBlocksPerMultiprocessor allows on each "
          "multiprocessor, and give each more work.");
    }
    launch(runtime, kernel, {blocks, threads, shared_bytes, stream, {}, true}, arguments);
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    Kernels::Entry& entry = entry_of(runtime, kernel);
    const lockstep::Signature& signature = signature_of(runtime, entry);
    const cudaDeviceProp device = device_properties();
    const int version = (device.major * 10) + device.minor;
    runtime.result(attributes) = {
        .sharedSizeBytes = signature.static_shared_bytes,
        .maxThreadsPerBlock = signature.max_group_threads != 0
                                  ? static_cast<int>(signature.max_group_threads)
                                  : device.maxThreadsPerBlock,
        .numRegs = device.regsPerMultiprocessor / device.maxThreadsPerMultiProcessor,
        .ptxVersion = version,
        .binaryVersion = version,
        .maxDynamicSharedSizeBytes = static_cast<int>(dynamic_shared_limit(entry, signature))};
  });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    Kernels::Entry& entry = entry_of(runtime, kernel);
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
    if (value < 0 ||
        static_cast<std::size_t>(value) + signature_of(runtime, entry).static_shared_bytes >
            lockstep::cudart::emulated_card().limits.shared_bytes_on_request) {
      runtime.refuse_argument(cudaErrorInvalidValue, "more shared memory than a block can have",
                              "The property sharedMemPerBlockOptin gives the limit.");
    }
    entry.max_dynamic_shared_bytes = value;
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache /*preference*/) {
  return Runtime::call(__func__, [&](Runtime& runtime) { entry_of(runtime, kernel); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int threads, size_t shared_bytes) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    if (threads <= 0)
      runtime.refuse_argument(cudaErrorInvalidValue, "blocks without threads",
                              "Give the size of a block.");
    runtime.result(blocks) = resident_blocks(runtime, kernel, threads, shared_bytes);
  });
}
