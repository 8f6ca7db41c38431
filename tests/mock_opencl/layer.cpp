// An OpenCL layer that makes PoCL as strict as other drivers are. The loader puts it in front of
// the driver when OPENCL_LAYERS names it.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <algorithm>
#include <cstring>

namespace {

cl_icd_dispatch driver{};
cl_icd_dispatch layer{};

/// OpenCL C 2.0 is optional, and NVIDIA's and Mesa's drivers lack it.
cl_int CL_API_CALL build_program(cl_program program, cl_uint count, const cl_device_id* devices,
                                 const char* options, void(CL_CALLBACK* notify)(cl_program, void*),
                                 void* data) {
  if (options != nullptr && std::strstr(options, "-cl-std=CL2.0") != nullptr)
    return CL_INVALID_BUILD_OPTIONS;
  return driver.clBuildProgram(program, count, devices, options, notify, data);
}

}  // namespace

extern "C" cl_int CL_API_CALL clGetLayerInfo(cl_layer_info param_name, size_t /*param_value_size*/,
                                             void* param_value, size_t* param_value_size_ret) {
  if (param_name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  if (param_value != nullptr)
    *static_cast<cl_layer_api_version*>(param_value) = CL_LAYER_API_VERSION_100;
  if (param_value_size_ret != nullptr) *param_value_size_ret = sizeof(cl_layer_api_version);
  return CL_SUCCESS;
}

extern "C" cl_int CL_API_CALL clInitLayer(cl_uint num_entries,
                                          const cl_icd_dispatch* target_dispatch,
                                          cl_uint* num_entries_ret,
                                          const cl_icd_dispatch** layer_dispatch_ret) {
  std::memcpy(&driver, target_dispatch, std::min(sizeof driver, num_entries * sizeof(void*)));
  layer.clBuildProgram = build_program;
  *num_entries_ret = sizeof layer / sizeof(void*);
  *layer_dispatch_ret = &layer;
  return CL_SUCCESS;
}
