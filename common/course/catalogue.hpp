#pragma once

#include "course/step.hpp"
#include "support/files.hpp"

namespace lockstep {

struct Hint {
  std::string text;
  /// Further words for one language.
  std::map<Backend, std::string> spellings;
  /// The steps that it helps with, counted from 1. None means all.
  std::vector<std::size_t> steps;
};

struct Lesson {
  int number = 0;
  /// "reduction".
  std::string name;
  /// "04-reduction".
  std::string folder;
  std::string title;
  int part = 1;
  int minutes = 0;
  /// `exact_points`, rounded up.
  int points = 0;
  std::vector<Hint> hints;
  std::deque<Step> steps;

  fs::path text_file;
  fs::path starters;
  fs::path solutions;
  fs::path mistakes_file;
  /// From lesson.toml: a kernel that is far slower than the solution fails, and goals may be met by
  /// the code as a GPU's compiler leaves it.
  bool virtual_gpu = false;
  /// What a right answer earns.
  double exact_points = 0;
  /// What it earns besides, if it takes at most `speed_ratio` times as long as the solution.
  double speed_points = 0;
  double speed_ratio = 1.25;
  /// Those in which it has starters.
  std::vector<Backend> languages{kBackends.begin(), kBackends.end()};

  [[nodiscard]] bool speaks(Backend backend) const;
  /// Those of `wanted` that it is written in or, if there are none, all of its own.
  [[nodiscard]] std::vector<Backend> languages_among(const std::vector<Backend>& wanted) const;
};

/// The files in `folder` that a learner of these languages edits: kernels, host programs and
/// launch.toml.
std::vector<fs::path> exercise_files(const fs::path& folder, const std::vector<Backend>& backends);

/// What a learner reads: the text, the pictures and slides in its folder or below it, and the other
/// files there that the text links to, of which plan.hpp is the only C++.
std::vector<fs::path> reading_files(const Lesson& lesson);

/// The hints for a step, counted from 1, from the gentlest on.
std::vector<const Hint*> hints_for(const Lesson& lesson, std::size_t step);

/// Whether its name is like "04-reduction".
bool is_lesson_folder(const fs::path& folder);

/// Throws InputError if the lesson is from a handout.
void require_solutions(const Lesson& lesson);

/// Beside course.so: the version of Lockstep that it was built for.
inline constexpr const char* kCourseVersionFile = "lockstep-version";

/// The lessons of one course.
class Catalogue {
 public:
  /// `folder` holds course.so, lessons/, kernels/ and, unless it is a handout, solutions/. Empty
  /// means the built-in course.
  explicit Catalogue(fs::path folder = {});

  [[nodiscard]] const fs::path& folder() const { return folder_; }
  [[nodiscard]] const std::vector<Lesson>& lessons() const { return lessons_; }
  /// By number, name or both. Throws InputError, with the nearest name, if there is no such lesson.
  [[nodiscard]] const Lesson& find(std::string_view query) const;

 private:
  fs::path folder_;
  std::vector<Lesson> lessons_;
};

}  // namespace lockstep
