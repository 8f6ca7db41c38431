// An OpenCL layer that makes PoCL as strict as other drivers are. The loader puts it in front of
// the driver when OPENCL_LAYERS names it.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <string>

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

/// NVIDIA's compiler ignores `#line`, and calls the source <kernel>.
cl_program CL_API_CALL create_program(cl_context context, cl_uint count, const char** strings,
                                      const size_t* lengths, cl_int* status) {
  std::string text =
      lengths != nullptr && lengths[0] != 0 ? std::string(strings[0], lengths[0]) : strings[0];
  const std::size_t at = text.find("#line 1 ");
  if (count != 1 || at == std::string::npos)
    return driver.clCreateProgramWithSource(context, count, strings, lengths, status);
  text.replace(at, text.find('\n', at) - at, "");
  text.insert(0, "#line 1 \"<kernel>\"\n");
  const char* whole = text.c_str();
  return driver.clCreateProgramWithSource(context, 1, &whole, nullptr, status);
}

/// With MOCK_GPU_CACHE set, the device is a GPU with that many bytes of cache and no doubles.
cl_int CL_API_CALL device_info(cl_device_id device, cl_device_info name, size_t size, void* value,
                               size_t* used) {
  const cl_int status = driver.clGetDeviceInfo(device, name, size, value, used);
  const char* cache = std::getenv("MOCK_GPU_CACHE");
  if (cache == nullptr || value == nullptr || status != CL_SUCCESS) return status;
  if (name == CL_DEVICE_TYPE) *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
  if (name == CL_DEVICE_GLOBAL_MEM_CACHE_SIZE) *static_cast<cl_ulong*>(value) = std::stoul(cache);
  if (name == CL_DEVICE_EXTENSIONS) std::memset(value, 0, size);
  return status;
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
  layer.clCreateProgramWithSource = create_program;
  layer.clGetDeviceInfo = device_info;
  *num_entries_ret = sizeof layer / sizeof(void*);
  *layer_dispatch_ret = &layer;
  return CL_SUCCESS;
}
