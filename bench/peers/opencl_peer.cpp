#include "peers/opencl_peer.hpp"

#include <algorithm>

namespace lockstep::bench {
namespace {

void require(cl_int status, const char* call) {
  if (status != CL_SUCCESS)
    throw std::runtime_error(std::string(call) + " failed with error " + std::to_string(status) +
                             '.');
}

/// In the order in which the OpenCL backend numbers them.
std::vector<cl_device_id> devices_with_compilers() {
  cl_uint count = 0;
  require(clGetPlatformIDs(0, nullptr, &count), "clGetPlatformIDs");
  std::vector<cl_platform_id> platforms(count);
  clGetPlatformIDs(count, platforms.data(), nullptr);
  std::vector<cl_device_id> all;
  for (cl_platform_id platform : platforms) {
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS) continue;
    all.resize(all.size() + count);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, &all[all.size() - count], nullptr);
  }
  const auto lacks_compiler = [](cl_device_id device) {
    cl_bool compiles = CL_FALSE;
    clGetDeviceInfo(device, CL_DEVICE_COMPILER_AVAILABLE, sizeof compiles, &compiles, nullptr);
    return compiles == CL_FALSE;
  };
  all.erase(std::remove_if(all.begin(), all.end(), lacks_compiler), all.end());
  return all;
}

}  // namespace

OpenClPeer::OpenClPeer(PeerJob given)
    : job(std::move(given)), device_(devices_with_compilers().at(job.device)) {
  cl_int status = CL_SUCCESS;
  context_.reset(clCreateContext(nullptr, 1, &device_, nullptr, nullptr, &status));
  require(status, "clCreateContext");
  queue_.reset(clCreateCommandQueue(context(), device_, CL_QUEUE_PROFILING_ENABLE, &status));
  require(status, "clCreateCommandQueue");
  for (const PeerJob::Array& array : job.arrays) {
    buffers_.emplace_back(
        clCreateBuffer(context(), CL_MEM_READ_WRITE, array.bytes, nullptr, &status),
        clReleaseMemObject);
    require(status, "clCreateBuffer");
  }
}

Peer* OpenClPeer::make(const PeerJob& job, const std::map<std::string, Prepare>& operations) {
  const auto found = operations.find(job.operation);
  if (found == operations.end()) return nullptr;
  std::unique_ptr<OpenClPeer> peer(new OpenClPeer(job));
  peer->work_ = found->second(*peer);
  return peer.release();
}

void OpenClPeer::upload(std::size_t id, const void* from) {
  require(clEnqueueWriteBuffer(queue(), buffers_[id].get(), CL_TRUE, 0, job.arrays[id].bytes, from,
                               0, nullptr, nullptr),
          "clEnqueueWriteBuffer");
}

void OpenClPeer::download(std::size_t id, void* to) {
  require(clEnqueueReadBuffer(queue(), buffers_[id].get(), CL_TRUE, 0, job.arrays[id].bytes, to, 0,
                              nullptr, nullptr),
          "clEnqueueReadBuffer");
}

double OpenClPeer::run() {
  // A library keeps the events of its own kernels, so markers stand on both sides of them.
  const auto mark = [&] {
    cl_event event = nullptr;
    require(clEnqueueMarkerWithWaitList(queue(), 0, nullptr, &event),
            "clEnqueueMarkerWithWaitList");
    return Owned<cl_event>(event, clReleaseEvent);
  };
  const auto nanoseconds_at = [](const Owned<cl_event>& event) {
    cl_ulong time = 0;
    require(
        clGetEventProfilingInfo(event.get(), CL_PROFILING_COMMAND_END, sizeof time, &time, nullptr),
        "clGetEventProfilingInfo");
    return time;
  };
  const Owned<cl_event> begin = mark();
  try {
    work_();
  } catch (const std::exception& error) {
    throw std::runtime_error(error.what());  // Each library has exceptions of its own.
  }
  const Owned<cl_event> end = mark();
  require(clFinish(queue()), "clFinish");
  return 1e-9 * static_cast<double>(nanoseconds_at(end) - nanoseconds_at(begin));
}

}  // namespace lockstep::bench
