#pragma once

#include "compute/device.hpp"
#include "report/measurements.hpp"

namespace lockstep::bench {

/// Sets the route's ceilings and launch time, from the kernels in bench/kernels/. Throws if one
/// gives a wrong answer.
void measure_route(Device& device, std::size_t cache_bytes, Route& route);

/// The same ceilings for native code on all cores.
Ceilings measure_host(std::size_t cache_bytes);

}  // namespace lockstep::bench
