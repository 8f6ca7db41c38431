#pragma once

#include <filesystem>
#include <string_view>

// A compiler or a driver that cannot write its files fails in ways that look like the kernel's
// fault. These are asked when one has failed without naming a line.

namespace lockstep {

/// Where programs keep what they can make again; empty if the user has no home.
std::filesystem::path user_cache_folder();

/// Writes a source that is in no file to the user's cache, so that messages can point at its lines.
std::filesystem::path keep_text(const std::filesystem::path& name, std::string_view text);

/// Throws MachineError, naming the folder, if the disk for temporary files or for caches is full.
void require_disk_room();

/// Throws MachineError if PoCL, which cannot start without a cache, has nowhere to keep it.
void require_writable_cache();

}  // namespace lockstep
