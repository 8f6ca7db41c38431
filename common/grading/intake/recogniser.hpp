#pragma once

#include <set>

#include "course/catalogue.hpp"
#include "grading/intake/inventory.hpp"

namespace lockstep::grading {

/// One of the course's exercise files.
struct Starter {
  const Lesson* lesson = nullptr;
  std::string name;
  std::string text;
  /// The words of the starter and of its solution.
  std::set<std::string> vocabulary;
};

/// That a student's file may be their version of a starter.
struct Likeness {
  const Starter* starter = nullptr;
  /// False if it is more probably meant for another lesson, which has a file of the same name.
  bool is_likely = true;
};

/// Whether two texts differ in nothing but white space.
bool is_same_code(std::string_view a, std::string_view b);

/// Tells which exercise a file is, from its name, its folders and the kernels that it defines.
class Recogniser {
 public:
  /// It knows the whole course, so that another lesson's file is not taken for one of `graded`.
  Recogniser(const Catalogue& course, std::vector<const Lesson*> graded);

  /// Of any lesson. Several if the file defines several kernels, or lessons share its name.
  [[nodiscard]] std::vector<Likeness> identify(const SourceFile& file) const;
  /// The innermost lesson that the file's folders name, or null.
  [[nodiscard]] const Lesson* lesson_named_in(const fs::path& path) const;
  [[nodiscard]] const Starter& starter(const Lesson& lesson, const fs::path& name) const;

 private:
  using Starters = std::vector<const Starter*>;

  [[nodiscard]] Starters of_same_kind(const SourceFile& file) const;
  [[nodiscard]] std::vector<Likeness> by_vocabulary(const SourceFile& file,
                                                    const Starters& starters) const;

  const Catalogue& course_;
  std::vector<const Lesson*> graded_;
  std::vector<Starter> starters_;
};

}  // namespace lockstep::grading
