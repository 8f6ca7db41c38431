// How the layer joins the loader.

#include "host/layers/cl_layer/layer.hpp"

#include <algorithm>

namespace lockstep::cl_layer {
namespace {

cl_icd_dispatch next_table{};
cl_icd_dispatch own_table{};

}  // namespace

const cl_icd_dispatch& driver() { return next_table; }

Notes& notes() {
  // Never destroyed, since a program's static objects may still call OpenCL.
  static Notes* const all = [] {
    std::atexit([] { notes().examiner.reporter().save(); });
    return new Notes;
  }();
  return *all;
}

}  // namespace lockstep::cl_layer

using namespace lockstep::cl_layer;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clGetLayerInfo(cl_layer_info what, size_t bytes, void* value, size_t* needed) {
  constexpr cl_layer_api_version kVersion = CL_LAYER_API_VERSION_100;
  if (what != CL_LAYER_API_VERSION || (value != nullptr && bytes < sizeof kVersion))
    return CL_INVALID_VALUE;
  if (value != nullptr) std::memcpy(value, &kVersion, sizeof kVersion);
  if (needed != nullptr) *needed = sizeof kVersion;
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch* target, cl_uint* own_count,
                   const cl_icd_dispatch** own) {
  *own_count = std::min<cl_uint>(count, sizeof own_table / sizeof(void*));
  std::memcpy(&next_table, target, *own_count * sizeof(void*));
  own_table = next_table;
  hook_devices(own_table);
  hook_objects(own_table);
  hook_launches(own_table);
  *own = &own_table;
  return CL_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
