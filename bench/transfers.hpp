#pragma once

#include "race.hpp"

namespace lockstep::bench {

/// A copy of `row.size` floats to the device, or from it.
Contender transfer(Device& device, Measurement row, bool uploads);

}  // namespace lockstep::bench
