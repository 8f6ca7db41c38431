#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "findings/language.hpp"
#include "support/files.hpp"

namespace lockstep {

struct Lesson;

/// What a learner has done. Lessons go by their folder names.
struct Progress {
  struct Record {
    std::set<Backend> passed;
    std::size_t hints_seen = 0;
    /// The least estimate of a right answer, by "BACKEND/CARD/STEP".
    std::map<std::string, double> best_seconds;
    /// The step whose hints `hints_seen` counts.
    std::size_t hint_step = 1;
  };

  /// The languages that the learner follows. Empty until they have chosen.
  std::vector<Backend> languages;
  std::string current;
  std::map<std::string, Record> lessons;
  /// The card for their estimates: a name, or a file's whole path. Empty until they have chosen.
  std::string card;
  /// The course's folder, by its whole path and as seen from the workspace, so that either may
  /// move. Both are empty for the built-in course.
  std::string course;
  std::string course_from_workspace;

  /// `languages`, or all three.
  [[nodiscard]] std::vector<Backend> followed() const;
  [[nodiscard]] bool has_passed(const std::string& lesson, Backend backend) const;
  /// Passed in every language that the learner follows.
  [[nodiscard]] bool is_done(const std::string& lesson) const;
  /// The same, but only the languages that the lesson is written in count.
  [[nodiscard]] bool is_done(const Lesson& lesson) const;
};

/// progress.json, format 1.
class ProgressFile {
 public:
  using Notify = std::function<void(const std::string&)>;

  /// `notify` is told if the file was damaged and has been set aside.
  ProgressFile(fs::path file, Notify notify) : file_(std::move(file)), notify_(std::move(notify)) {}

  /// Throws InputError if a newer Lockstep wrote the file.
  [[nodiscard]] Progress read() const;
  /// Reads, changes and writes under a lock, so that two terminals lose nothing of each other's.
  /// If the file cannot be written, `notify` is told once, and the change lasts until the exit.
  Progress update(const std::function<void(Progress&)>& change) const;

 private:
  fs::path file_;
  Notify notify_;
  mutable std::optional<Progress> unsaved_;
};

}  // namespace lockstep
