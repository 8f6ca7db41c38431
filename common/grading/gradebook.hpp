#pragma once

#include <memory>

#include <nlohmann/json_fwd.hpp>

#include "check/verdict.hpp"

namespace lockstep::grading {

/// One student's result in one lesson and language.
struct Mark {
  /// An index into Gradebook::lessons.
  std::size_t lesson = 0;
  Backend backend = Backend::opencl;
  Status status = Status::fail;
  /// False if the files are all missing, or are still the starters.
  bool attempted = true;
  /// One paragraph on why it did not pass.
  std::string reason;
  /// What `lockstep check` would show the student.
  std::string feedback;
  /// A few words that are the same for everyone who made this mistake; empty if there was none.
  std::string mistake;
  /// The result as `check --json` gives it.
  std::shared_ptr<const nlohmann::ordered_json> json;
  /// A busy or failing machine could have caused it. Not stored.
  bool doubtful = false;
  /// For each step that passed, its estimated time over the solution's, or 0 if that is not known.
  std::vector<double> passed_steps;

  /// False if the machine could not tell whether the work is right.
  [[nodiscard]] bool judged() const { return status != Status::skip && status != Status::error; }
};

struct GradedLesson {
  int number = 0;
  std::string name;
  std::string folder;
  std::string title;
  /// For a right answer.
  double points = 0;
  /// Besides those, for steps that take at most `speed_ratio` times as long as the solution.
  double speed_points = 0;
  double speed_ratio = 0;
  std::size_t steps = 0;
  /// The languages that it is not written in, which count for nothing.
  std::vector<Backend> not_in;

  [[nodiscard]] double max_points() const { return points + speed_points; }
  [[nodiscard]] bool speaks(Backend backend) const;
  bool operator==(const GradedLesson&) const = default;
};

struct Student {
  std::string name;
  /// What the instructor should know about how the submission was read.
  std::vector<std::string> notes;
  /// By lesson, and then by language.
  std::vector<Mark> marks;
  /// The platform's number for them, if the export or the roll has one.
  std::string id;
  bool late = false;
  /// They are on the roll, and handed in nothing.
  bool absent = false;
};

/// Part `index` of `count`, from 1.
struct Shard {
  std::size_t index = 1;
  std::size_t count = 1;
};

struct Score {
  double points = 0;
  double max_points = 0;
  /// Those of `max_points` that are neither earned nor lost.
  double unjudged_points = 0;
};

struct CommonMistake {
  std::size_t lesson = 0;
  std::string mistake;
  /// The reason that was given most often.
  std::string example;
  std::vector<std::string> students;
};

/// The result of grading a class, or a shard of one.
struct Gradebook {
  std::uint64_t seed = 0;
  std::vector<GradedLesson> lessons;
  std::vector<Backend> backends;
  /// Each lesson counts once, in the student's best language, and not at all if it is in none of
  /// the languages that they used.
  bool any_language = false;
  std::string sandbox;
  Shard shard;
  /// A digest of the whole class's names, which its shards share.
  std::string roster;
  std::vector<Student> students;
  /// Each step that passes earns its share of the lesson's points.
  bool partial = false;

  /// To two decimal places.
  [[nodiscard]] double points_of(const Mark& mark) const;
  [[nodiscard]] double speed_points_of(const Mark& mark) const;
  /// Whether `a` should count in place of `b`, as the mark for one lesson.
  [[nodiscard]] bool is_better(const Mark& a, const Mark& b) const;
  /// The marks that add up to the student's score.
  [[nodiscard]] std::vector<const Mark*> counted_marks(const Student& student) const;
  [[nodiscard]] Score score_of(const Student& student) const;
  /// How many counted marks the machine could not judge.
  [[nodiscard]] std::size_t unjudged() const;
  /// The most common first.
  [[nodiscard]] std::vector<CommonMistake> common_mistakes() const;
};

/// To two decimal places, which is how points are added, shown and stored.
double rounded(double points);

/// Joins all the shards of one class. `sources` names each part, for messages. Throws InputError if
/// one is missing, is there twice, or comes from another run.
Gradebook merge_shards(std::vector<Gradebook> parts, const std::vector<std::string>& sources);

}  // namespace lockstep::grading
