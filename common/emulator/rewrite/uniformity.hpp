#pragma once

#include <optional>

#include "emulator/rewrite/stages.hpp"

namespace lockstep::emulator {

/// Whether a call asks for something that tells a group's threads apart.
bool is_thread_id(const llvm::Value& value);

/// The values that may differ between a group's threads. Nothing if one of them decides whether a
/// thread comes to a barrier.
std::optional<ValueSet> varying_values(llvm::Function& kernel);

}  // namespace lockstep::emulator
