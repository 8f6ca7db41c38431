#pragma once

#include "cli/screen.hpp"
#include "course/catalogue.hpp"
#include "workspace/progress.hpp"

namespace lockstep::cli {

/// Lists the lessons on one screen, and lets the learner choose by arrows or by number. Returns
/// null if they choose none.
const Lesson* choose_lesson(const Catalogue& catalogue, const Progress& progress,
                            const Lesson& current, const Keyboard& keyboard,
                            const Interruption& interrupted);

}  // namespace lockstep::cli
