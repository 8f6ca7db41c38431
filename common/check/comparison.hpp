#pragma once

#include <optional>

#include "course/problem.hpp"
#include "findings/finding.hpp"

namespace lockstep {

/// The first way in which `results` fail the problem, with the pattern of the errors if they have
/// one; nothing if they are right.
std::optional<Finding> judge(const Problem& problem, const Results& results);

}  // namespace lockstep
