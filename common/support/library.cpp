#include "support/library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include "support/errors.hpp"

namespace lockstep {

Library::Library(const std::string& name) : handle_(::dlopen(name.c_str(), RTLD_LAZY)) {
  if (handle_ == nullptr) error_ = ::dlerror();
}

void* Library::address(const char* symbol) const {
  void* found = ::dlsym(handle_, symbol);
  if (found == nullptr) throw Unavailable(fmt::format("{}. Update that library.", ::dlerror()));
  return found;
}

}  // namespace lockstep
