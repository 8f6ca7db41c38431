#pragma once

#include "grading/grader.hpp"
#include "grading/submission.hpp"

namespace lockstep::grading {

/// The students that one run grades.
struct Cohort {
  std::vector<Submission> submissions;
  /// A digest of the names in all shards.
  std::string roster;
  /// For a shard: made from the whole class's work, so that every shard finds the same one
  /// without being told, and no student can foresee it.
  std::optional<std::uint64_t> shared_seed;
  /// A file of each student's, which the sandbox must not be able to read.
  std::vector<fs::path> samples;
};

/// Reads the submissions of the request's shard. Throws InputError if its folder is no class.
Cohort read_cohort(const GradingRequest& request, const ClassExport::Notify& notify);

}  // namespace lockstep::grading
