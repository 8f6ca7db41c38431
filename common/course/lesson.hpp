#pragma once

// The one header that a lesson.cpp includes.

#include <fmt/core.h>

#include "course/accuracy.hpp"
#include "course/step.hpp"
#include "support/text.hpp"

namespace lockstep {

/// Adds tuned versions to a step whose problem is posed by `Posed`.
template <class Posed>
class StepBuilder {
 public:
  using Record = std::function<void(Plan&, const Posed&)>;

  explicit StepBuilder(Step& step) : step_(&step) {}

  StepBuilder& tuned(Approach approach, Record record) {
    approach.record = [record = std::move(record)](Plan& plan, const std::any& posed) {
      record(plan, std::any_cast<const Posed&>(posed));
    };
    step_->approaches.push_back(std::move(approach));
    return *this;
  }

 private:
  Step* step_;
};

class LessonBuilder {
 public:
  /// `Posed` is a struct whose constructor takes a Problem&, declares its arrays and expectations,
  /// and keeps what plans need. `exercise` launches the learner's kernels.
  template <class Posed>
  StepBuilder<Posed> step(Step settings, typename StepBuilder<Posed>::Record exercise) {
    settings.pose = [](Problem& problem) { return std::any(Posed(problem)); };
    StepBuilder<Posed> builder(steps.emplace_back(std::move(settings)));
    return builder.tuned({.name = "exercise"}, std::move(exercise));
  }

  std::deque<Step> steps;
};

/// Makes a lesson known when its course is loaded. `folder` is its name under lessons/.
class LessonRegistration {
 public:
  LessonRegistration(const char* folder, void (*define)(LessonBuilder&));
};

/// A size as the `unsigned int` that kernels take.
inline std::uint32_t u32(std::size_t size) { return narrow<std::uint32_t>(size); }

/// The awkward sizes for groups of `group_size`: a prime of a few groups, 1, and each side of one
/// full group.
std::vector<Case> awkward_sizes(std::size_t group_size, const std::string& flavour = {});

/// One list after another.
inline std::vector<Case> operator+(std::vector<Case> first, const std::vector<Case>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace lockstep
