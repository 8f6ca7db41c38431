#pragma once

#include <functional>

namespace lockstep::emulator {

/// Calls `work` on this thread, and on up to `helpers` others if they wake before it has returned
/// here. So `work` must take its tasks from a common store. Rethrows what any call throws.
void work_together(std::size_t helpers, const std::function<void()>& work);

}  // namespace lockstep::emulator
