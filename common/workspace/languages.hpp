#pragma once

#include "workspace/workspace.hpp"

// What becomes of a lesson that is not written in a language that the learner follows.

namespace lockstep {

/// Whether the lesson has none of the followed languages, though others of its course have. Such a
/// lesson never counts against the learner.
bool is_optional(const Lesson& lesson, const Catalogue& course,
                 const std::vector<Backend>& followed);

/// Those of the lesson's languages in which the learner has changed a starter.
std::vector<Backend> languages_begun(const Lesson& lesson, const Workspace& workspace);

/// Says which of the followed languages the lesson lacks, and what follows. Empty if it has all.
std::string about_languages(const Lesson& lesson, const Catalogue& course,
                            const std::vector<Backend>& followed);

}  // namespace lockstep
