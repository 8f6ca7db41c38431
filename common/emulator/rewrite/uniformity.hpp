#pragma once

#include <optional>

#include "emulator/rewrite/stages.hpp"

namespace lockstep::emulator {

/// Whether a call asks for something that tells a group's threads apart.
bool is_thread_id(const llvm::Value& value);

/// The values that may differ between a group's threads, and the blocks that only some may come to.
/// Nothing if a barrier is in one of those.
std::optional<ValueSet> varying_values(llvm::Function& kernel);

}  // namespace lockstep::emulator
