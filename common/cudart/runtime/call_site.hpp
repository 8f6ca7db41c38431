#pragma once

#include "host/record/entries.hpp"

namespace lockstep::cudart {

/// The calls in the user's program that led somewhere. It is cheap to keep, and is turned into a
/// line only for a finding.
using CallSite = record::Origin;

CallSite present_call_site();
/// Of a single instruction.
CallSite call_site_at(const void* instruction);
/// The innermost line that is the user's; no line if there is none.
Place place_of(const CallSite& site);

/// The running program's file.
const std::string& executable_path();

}  // namespace lockstep::cudart
