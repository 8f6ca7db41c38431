// The driver API, with kernels from NVRTC.
// expect: clean
// prints: all right
#include <cuda.h>
#include <nvrtc.h>

#include <cassert>
#include <cstdio>
#include <cstring>
#include <string>

const char* const kSource =
    "#include \"step.h\"\n"
    "static __device__ int base = 100;\n"
    "template <class T> __global__ void count(T* x, int n) { x[threadIdx.x] = base + n + STEP * WIDTH * threadIdx.x; }\n";

int main(int argc, char** argv) {
  const auto is = [&](const char* fault) { return argc > 1 && strcmp(argv[1], fault) == 0; };
  const char *header = "#define STEP 2\n", *name = "step.h", *options[] = {"-arch=compute_80", "-DWIDTH=3"}, *symbol;
  nvrtcProgram program;
  nvrtcCreateProgram(&program, kSource, "count.cu", 1, &header, &name);
  nvrtcAddNameExpression(program, "count<int>");
  assert(nvrtcCompileProgram(program, 2, options) == NVRTC_SUCCESS);
  nvrtcGetLoweredName(program, "count<int>", &symbol);
  size_t bytes;
  nvrtcGetPTXSize(program, &bytes);
  std::string code(bytes, 0);
  nvrtcGetPTX(program, code.data());

  CUcontext context;
  CUmodule module;
  CUfunction kernel;
  CUdeviceptr x, base;
  int host[4], n = 7;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&context, 0);
  cuCtxSetCurrent(context);
  cuModuleLoadData(&module, code.c_str());
  if (is("name")) cuModuleGetFunction(&kernel, module, "count");  // [name] bad-launch: cuModuleGetFunction is given `count`
  cuModuleGetFunction(&kernel, module, symbol);
  cuModuleGetGlobal(&base, &bytes, module, "base");
  cuMemsetD32(base, 1000, 1);
  cuMemAlloc(&x, sizeof host);
  void* arguments[] = {&x, &n};
  cuLaunchKernel(kernel, 1, 1, 1, 4, 1, 1, 0, nullptr, arguments, nullptr);
  cuMemcpyDtoH(host, x, sizeof host);
  assert(bytes == 4 && host[3] == 1025);
  puts("all right");
}
