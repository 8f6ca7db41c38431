#pragma once

#include "findings/language.hpp"
#include "host/order/history.hpp"

namespace lockstep::programs {

/// Lines of text that draw the first commands of a run, by queue: as the program's ordering would
/// let a GPU run them, and then as they really ran, if that was measured.
std::vector<std::string> draw_timeline(const History& history, Backend backend);

}  // namespace lockstep::programs
