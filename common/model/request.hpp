#pragma once

#include "model/trace.hpp"

namespace lockstep::model {

/// Each lane's address; 0 for a lane that takes no part.
using Addresses = std::array<std::uint64_t, kModelLanes>;

/// Works out what a warp's access of `bytes` a lane asks of the memory, and adds its lines to
/// `uses`.
Request price_request(const Addresses& addresses, std::uint32_t bytes, Pipe pipe, Space space,
                      std::vector<LineUse>& uses);

}  // namespace lockstep::model
