#include "support/disk.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "support/descriptor.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

// Less than a compiler may need for one kernel.
constexpr off_t kLeastRoomBytes = off_t{4} << 20;

fs::path folder_in(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value == '/' ? value : "";
}

/// The error that writing a compiler's files below `folder` would meet, or 0. It tries, since only
/// that shows a quota.
int error_in_writing(fs::path folder) {
  std::error_code ignored;
  while (folder.has_relative_path() && !fs::exists(folder, ignored)) folder = folder.parent_path();
  const Descriptor file(::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600));
  return file ? ::posix_fallocate(file.get(), 0, kLeastRoomBytes) : errno;
}

/// The cache of the OpenCL driver, and the variable that moves it.
std::pair<fs::path, const char*> driver_cache() {
  const fs::path own = folder_in("POCL_CACHE_DIR");
  return own.empty() ? std::pair(user_cache_folder(), "XDG_CACHE_HOME")
                     : std::pair(own, "POCL_CACHE_DIR");
}

}  // namespace

fs::path user_cache_folder() {
  if (fs::path chosen = folder_in("XDG_CACHE_HOME"); !chosen.empty()) return chosen;
  const fs::path home = folder_in("HOME");
  return home.empty() ? home : home / ".cache";
}

fs::path keep_text(const fs::path& name, std::string_view text) {
  const fs::path cache = user_cache_folder();
  if (cache.empty())
    throw MachineError("there is no folder for a cache. Set XDG_CACHE_HOME to one.");
  const fs::path folder =
      cache / "lockstep" / "sources" / fmt::format("{:08x}", stable_hash(text) >> 32U);
  make_folder((folder / name).parent_path());
  write_atomically(folder / name, text);
  return folder / name;
}

void require_disk_room() {
  const fs::path temporary = folder_in("TMPDIR");
  for (const auto& [folder, variable] :
       {driver_cache(), std::pair(temporary.empty() ? fs::path("/tmp") : temporary, "TMPDIR")}) {
    const int error = folder.empty() ? 0 : error_in_writing(folder);
    if (error != ENOSPC && error != EDQUOT) continue;
    throw MachineError(
        fmt::format("the disk that holds {} is full, and the compiler needs room there. Free some "
                    "space, or set {} to a folder on another disk.",
                    folder.string(), variable));
  }
}

void require_writable_cache() {
  require_disk_room();
  const auto [folder, variable] = driver_cache();
  const int error = folder.empty() ? 0 : error_in_writing(folder);
  if (error != EROFS && error != EACCES) return;
  throw MachineError(
      fmt::format("the OpenCL driver cannot write its cache in {}: {}. Set {} to a folder that you "
                  "can write to.",
                  folder.string(), std::strerror(error), variable));
}

}  // namespace lockstep
