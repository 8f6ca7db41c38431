#pragma once

#include <filesystem>
#include <initializer_list>
#include <string_view>

#include "support/descriptor.hpp"

// Small things that the operating system provides.

namespace lockstep {

/// Neither end is inherited, unless it is handed to a Process.
struct Pipe {
  /// Throws MachineError.
  Pipe();

  Descriptor exit;
  Descriptor entrance;
};

/// Waits for a lock that lasts as long as the result. A file that is replaced on each write cannot
/// hold one, so it is on the folder. The result is empty if that cannot be opened.
Descriptor lock_folder(const std::filesystem::path& folder);

/// The first of these programs that is on the PATH; empty if none is.
std::filesystem::path find_program(std::initializer_list<std::string_view> names);

}  // namespace lockstep
