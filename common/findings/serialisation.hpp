#pragma once

#include <nlohmann/json.hpp>

#include "findings/estimate.hpp"

// Findings and counts as they cross from one of Lockstep's processes to another. What users see is
// in report/json.hpp. Only a component that links nlohmann_json may include this.

namespace lockstep {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Place, file, line, column)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Related, place, note)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, kind, place, title, label, detail, cure, related,
                                   picture, code)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SiteCost, place, variable, space, operation, bytes_each,
                                   accesses, requests, cost, ideal, worst_request)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Inspection, findings, costs, accesses, uses_doubles,
                                   subgroup_uses, depends_on_order)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EstimateRequest, cards, quick, advises, inspects)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineShare, place, share)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Occupancy, share, groups, registers, shared_bytes, limit, waves)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Change, place, advice, seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LaunchEstimate, kernel, shape, count, seconds, bound, reason,
                                   lines, occupancy, counters, busy, change, sampled)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Estimate, gpu, title, peak_f32, peak_f64, peak_bandwidth,
                                   launches)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Estimates, by_card, inspection)

}  // namespace lockstep
