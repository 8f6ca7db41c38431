#pragma once

#include <nlohmann/json.hpp>

#include "findings/inspection.hpp"

// Findings and counts as they cross from one of Lockstep's processes to another. What users see is
// in report/json.hpp. Only a component that links nlohmann_json may include this.

namespace lockstep {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Place, file, line, column)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Related, place, note)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, kind, place, title, label, detail, cure, related,
                                   picture, code)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SiteCost, place, variable, space, operation, bytes_each,
                                   accesses, requests, cost, ideal, worst_request)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Inspection, findings, costs, accesses, uses_doubles)

}  // namespace lockstep
