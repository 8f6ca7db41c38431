#pragma once

#include "report/measurements.hpp"

namespace lockstep::bench {

/// What a reader needs to know of the host to judge the CPU baselines.
MachineFacts machine_facts();

}  // namespace lockstep::bench
