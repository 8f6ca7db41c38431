#include "backends/cuda/api.hpp"

#include <fmt/core.h>

#include "findings/finding.hpp"
#include "support/errors.hpp"

namespace lockstep::cuda {

const Api& api() {
  static const Api loaded = [] {
    const Library library("libcuda.so.1");
    if (!library) throw Unavailable("no NVIDIA driver is installed.");
    return Api{library};
  }();
  return loaded;
}

void require_success(int result, const char* call) {
  if (result == 0) return;
  const char* text = nullptr;
  if (api().error_string.unchecked(result, &text) != 0) text = "unknown error";
  if (result >= kFirstFault && result <= kLastFault && result != kOutOfResources) {
    throw crash_error(fmt::format("The CUDA driver reports: {}.", text));
  }
  throw MachineError(fmt::format("the CUDA driver refused {}: {} ({}).", call, text, result));
}

}  // namespace lockstep::cuda
