#pragma once

#include <filesystem>

namespace lockstep {

/// The folder that holds this Lockstep's bin/, lib/ and share/, wherever it has been moved.
const std::filesystem::path& installation_root();

/// share/lockstep: the built-in course and the headers given to kernels.
std::filesystem::path share_folder();

}  // namespace lockstep
