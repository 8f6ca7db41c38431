// Stands in for NVRTC 11.8, as Debian 12 has it: it is the installed NVRTC, but has no C++20.

#include <dlfcn.h>
#include <nvrtc.h>

#include <algorithm>
#include <string_view>

nvrtcResult nvrtcVersion(int* major, int* minor) {
  *major = 11;
  *minor = 8;
  return NVRTC_SUCCESS;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char* const* options) {
  if (std::count(options, options + count, std::string_view("-std=c++20")) > 0)
    return NVRTC_ERROR_INVALID_OPTION;
  return reinterpret_cast<decltype(&nvrtcCompileProgram)>(
      ::dlsym(RTLD_NEXT, "nvrtcCompileProgram"))(program, count, options);
}
