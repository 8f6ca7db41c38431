#pragma once

#include <nlohmann/json.hpp>

#include "grading/gradebook.hpp"

// Marks as JSON, for the files of this folder that store or send them.

namespace lockstep::grading {

using Json = nlohmann::ordered_json;

/// Names and compilers' messages can carry bytes that are not UTF-8, which this replaces.
std::string json_text(const Json& value, int indent = -1);

/// Mark::passed_steps, from a result as `check --json` gives it.
std::vector<double> passed_steps_in(const Json& record);

Json mark_json(const Mark& mark);
/// Throws a Json::exception or an InputError if it is no mark. Leaves `lesson` 0.
Mark mark_from(const Json& record);

}  // namespace lockstep::grading
