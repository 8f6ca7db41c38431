#pragma once

#include <string_view>
#include <utility>
#include <vector>

namespace lockstep::emulator {

/// The functions that generated code calls, by name.
std::vector<std::pair<std::string_view, void*>> hooks();

}  // namespace lockstep::emulator
