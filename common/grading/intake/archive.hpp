#pragma once

#include <functional>

#include "support/files.hpp"

namespace lockstep::grading {

/// What may still be unpacked. One allowance may serve several archives.
struct Allowance {
  std::uint64_t bytes = 0;
  std::size_t entries = 0;
};

/// By its name.
bool is_archive(const fs::path& file);

/// "work" for work.tar.gz.
std::string archive_stem(const fs::path& file);

/// Writes the archive's ordinary files below `folder`, as far as `wanted` takes their paths. It
/// makes no links, and a path loses any `..`, so nothing lands outside. Throws InputError, with a
/// clause that gives the cause, if the archive is damaged, locked or too large; what came before
/// that is kept.
void unpack(const fs::path& file, const fs::path& folder, Allowance& allowance,
            const std::function<bool(const fs::path&)>& wanted);

}  // namespace lockstep::grading
