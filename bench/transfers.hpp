#pragma once

#include "rounds.hpp"

namespace lockstep::bench {

/// A copy of `row.size` floats to the device, or from it.
Subject transfer(Device& device, Measurement row, bool uploads);

}  // namespace lockstep::bench
