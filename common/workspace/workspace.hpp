#pragma once

#include "check/verdict.hpp"
#include "workspace/progress.hpp"

namespace lockstep {

/// The folder where a learner edits copies of the starters. Only reset() replaces a file.
class Workspace {
 public:
  /// Makes the folder if need be, and adds the lessons that it lacks.
  Workspace(const fs::path& folder, const Catalogue& catalogue, const ProgressFile::Notify& notify);

  /// The workspace that holds the current folder, else $LOCKSTEP_WORKSPACE, else ./workspace.
  static fs::path default_folder();
  /// The course that the workspace was last opened with. Empty for the built-in one, or if there is
  /// no workspace. Throws InputError if that course is gone.
  static fs::path course_of(const fs::path& folder);

  [[nodiscard]] const fs::path& folder() const { return folder_; }
  [[nodiscard]] fs::path folder_of(const Lesson& lesson) const { return folder_ / lesson.folder; }
  [[nodiscard]] const ProgressFile& progress() const { return progress_; }
  /// The lessons that opening the workspace added.
  [[nodiscard]] std::size_t lessons_added() const { return lessons_added_; }

  /// The lesson that the learner is on: the one they chose, or the first that is not done.
  [[nodiscard]] const Lesson& current(const Progress& progress) const;
  /// Notes a pass or a failure. A skip or a fault of the machine changes nothing, and being too
  /// slow takes back no pass. Keeps each step's best estimate.
  void record(const Verdict& verdict) const;
  /// Sets StepSpeed::best_seconds to what has been recorded.
  void recall_best(Verdict& verdict) const;

  /// Counts one more of a step's hints as seen, unless all have been, and returns how many that
  /// makes. A step with other hints than the last one asked about starts from its first.
  [[nodiscard]] std::size_t take_hint(const Lesson& lesson, std::size_t step = 1) const;

  /// Copies whichever of the lesson's files are missing, and returns them.
  std::vector<fs::path> restore_missing(const Lesson& lesson) const;
  /// Puts the starters back. Returns the folder that holds the replaced files, if any differed.
  std::optional<fs::path> reset(const Lesson& lesson, const std::vector<Backend>& backends) const;

 private:
  void remember_course() const;

  fs::path folder_;
  const Catalogue* catalogue_;
  ProgressFile progress_;
  std::size_t lessons_added_ = 0;
};

}  // namespace lockstep
