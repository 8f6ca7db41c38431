#pragma once

#include <string>

#include "findings/inspection.hpp"

namespace lockstep {

/// The site's worst request as SVG: the lanes in a row, with a line from each to what it touches.
std::string lane_picture_svg(const SiteCost& site);

}  // namespace lockstep
