// Shows a program the device that it hopes for: a GPU, with no more than the emulator's limits.

#include <algorithm>

#include "host/layers/cl_layer/layer.hpp"

namespace lockstep::cl_layer {
namespace {

bool has_a_gpu() {
  static const bool found = [] {
    std::array<cl_platform_id, 32> platforms{};
    cl_uint count = 0;
    driver().clGetPlatformIDs(platforms.size(), platforms.data(), &count);
    return std::ranges::any_of(platforms, [&](cl_platform_id platform) {
      return platform != nullptr && driver().clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 0,
                                                            nullptr, &count) == CL_SUCCESS;
    });
  }();
  return found;
}

cl_device_type or_a_processor(cl_device_type type) {
  return (type & CL_DEVICE_TYPE_GPU) != 0 && !has_a_gpu() ? type | CL_DEVICE_TYPE_CPU : type;
}

template <class Number>
void limit(void* value, std::size_t most) {
  *static_cast<Number*>(value) = std::min<Number>(*static_cast<Number*>(value), most);
}

cl_int device_info(cl_device_id device, cl_device_info what, size_t bytes, void* value,
                   size_t* needed) {
  const cl_int code = driver().clGetDeviceInfo(device, what, bytes, value, needed);
  if (code != CL_SUCCESS || value == nullptr) return code;
  if (what == CL_DEVICE_TYPE && !has_a_gpu())
    *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
  if (what == CL_DEVICE_MAX_WORK_GROUP_SIZE) limit<size_t>(value, kEmulatedCard.group_threads);
  if (what == CL_DEVICE_LOCAL_MEM_SIZE) limit<cl_ulong>(value, kEmulatedCard.shared_bytes);
  for (std::size_t axis = 0; what == CL_DEVICE_MAX_WORK_ITEM_SIZES && axis < 3; ++axis)
    limit<size_t>(static_cast<size_t*>(value) + axis, kEmulatedCard.group_size.at(axis));
  return code;
}

}  // namespace

void hook_devices(cl_icd_dispatch& table) {
  table.clGetDeviceInfo = device_info;
  table.clGetDeviceIDs = [](cl_platform_id platform, cl_device_type type, cl_uint room,
                            cl_device_id* devices, cl_uint* count) {
    return driver().clGetDeviceIDs(platform, or_a_processor(type), room, devices, count);
  };
  table.clCreateContextFromType = [](const cl_context_properties* properties, cl_device_type type,
                                     auto notify, void* data, cl_int* error) {
    return driver().clCreateContextFromType(properties, or_a_processor(type), notify, data, error);
  };
  table.clGetKernelWorkGroupInfo = [](cl_kernel kernel, cl_device_id device,
                                      cl_kernel_work_group_info what, size_t bytes, void* value,
                                      size_t* needed) {
    const cl_int code =
        driver().clGetKernelWorkGroupInfo(kernel, device, what, bytes, value, needed);
    if (code == CL_SUCCESS && value != nullptr && what == CL_KERNEL_WORK_GROUP_SIZE)
      limit<size_t>(value, kEmulatedCard.group_threads);
    return code;
  };
}

}  // namespace lockstep::cl_layer
