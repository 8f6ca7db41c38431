#include "support/installation.hpp"

#include <dlfcn.h>

namespace lockstep {

const std::filesystem::path& installation_root() {
  static const std::filesystem::path root = [] {
    Dl_info library{};
    ::dladdr(reinterpret_cast<void*>(&installation_root), &library);
    return std::filesystem::canonical(library.dli_fname).parent_path().parent_path();
  }();
  return root;
}

std::filesystem::path share_folder() { return installation_root() / "share" / "lockstep"; }

}  // namespace lockstep
