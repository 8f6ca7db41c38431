#include "support/system.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <array>
#include <cstring>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep {

Pipe::Pipe() {
  std::array ends{-1, -1};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0)
    throw MachineError(fmt::format("cannot make a pipe: {}.", std::strerror(errno)));
  exit = Descriptor(ends[0]);
  entrance = Descriptor(ends[1]);
}

Descriptor lock_folder(const std::filesystem::path& folder) {
  Descriptor lock(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (lock) ::flock(lock.get(), LOCK_EX);
  return lock;
}

std::filesystem::path find_program(std::initializer_list<std::string_view> names) {
  const char* path = std::getenv("PATH");
  for (const std::string_view name : names) {
    for (const std::string& folder : split(path != nullptr ? path : "/usr/bin", ':')) {
      std::filesystem::path program = std::filesystem::path(folder) / name;
      if (program.is_absolute() && ::access(program.c_str(), X_OK) == 0) return program;
    }
  }
  return {};
}

}  // namespace lockstep
