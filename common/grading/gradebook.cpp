#include "grading/gradebook.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep::grading {
namespace {

constexpr std::size_t kMaxShardsNamed = 20;

std::string_view difference_between(const Gradebook& a, const Gradebook& b) {
  if (a.roster != b.roster) return "the class's students";
  if (a.shard.count != b.shard.count) return "the number of shards";
  if (a.lessons != b.lessons) return "the lessons or their points";
  if (a.backends != b.backends || a.any_language != b.any_language) return "the languages";
  if (a.partial != b.partial) return "--partial";
  return a.seed != b.seed ? "the seed" : "";
}

}  // namespace

double rounded(double points) { return std::round(points * 100) / 100; }

bool GradedLesson::speaks(Backend backend) const {
  return std::ranges::count(not_in, backend) == 0;
}

double Gradebook::points_of(const Mark& mark) const {
  const GradedLesson& lesson = lessons.at(mark.lesson);
  if (mark.status == Status::pass) return rounded(lesson.points + speed_points_of(mark));
  if (!partial || !mark.judged() || lesson.steps == 0) return 0;
  const double share =
      static_cast<double>(mark.passed_steps.size()) / static_cast<double>(lesson.steps);
  return rounded((share * lesson.points) + speed_points_of(mark));
}

double Gradebook::speed_points_of(const Mark& mark) const {
  const GradedLesson& lesson = lessons.at(mark.lesson);
  if (lesson.steps == 0 || !mark.judged() || (mark.status != Status::pass && !partial)) return 0;
  double shares = 0;
  for (const double ratio : mark.passed_steps) {
    if (ratio > 0) shares += std::min(1.0, lesson.speed_ratio / ratio);
  }
  return rounded(lesson.speed_points * shares / static_cast<double>(lesson.steps));
}

bool Gradebook::is_better(const Mark& a, const Mark& b) const {
  // A mark that was not judged might yet pass, so it stands before a failure.
  const auto rank = [&](const Mark& mark) {
    const bool passed = mark.status == Status::pass;
    return std::tuple(!mark.judged() || passed, points_of(mark), passed, mark.attempted,
                      mark.passed_steps.size());
  };
  return rank(a) > rank(b);
}

std::vector<const Mark*> Gradebook::counted_marks(const Student& student) const {
  std::vector<Backend> used;
  for (const Mark& mark : student.marks) {
    if (any_language && mark.attempted) used.push_back(mark.backend);
  }
  std::vector<const Mark*> marks;
  for (const Mark& mark : student.marks) {
    const GradedLesson& lesson = lessons.at(mark.lesson);
    const auto is_spoken = [&](Backend backend) { return lesson.speaks(backend); };
    if (!is_spoken(mark.backend) || (!used.empty() && std::ranges::none_of(used, is_spoken)))
      continue;
    if (!any_language || marks.empty() || marks.back()->lesson != mark.lesson) {
      marks.push_back(&mark);
    } else if (is_better(mark, *marks.back())) {
      marks.back() = &mark;
    }
  }
  return marks;
}

Score Gradebook::score_of(const Student& student) const {
  Score score;
  for (const Mark* mark : counted_marks(student)) {
    const double worth = lessons.at(mark->lesson).max_points();
    score.points += points_of(*mark);
    score.max_points += worth;
    if (!mark->judged()) score.unjudged_points += worth;
  }
  return {rounded(score.points), rounded(score.max_points), rounded(score.unjudged_points)};
}

std::size_t Gradebook::unjudged() const {
  std::size_t count = 0;
  for (const Student& student : students) {
    for (const Mark* mark : counted_marks(student)) count += mark->judged() ? 0 : 1;
  }
  return count;
}

std::vector<CommonMistake> Gradebook::common_mistakes() const {
  struct Tally {
    std::vector<std::string> students;
    std::map<std::string, int> reasons;
  };
  std::map<std::pair<std::size_t, std::string>, Tally> tallies;
  for (const Student& student : students) {
    for (const Mark& mark : student.marks) {
      if (mark.mistake.empty()) continue;
      Tally& tally = tallies[{mark.lesson, mark.mistake}];
      ++tally.reasons[mark.reason];
      if (tally.students.empty() || tally.students.back() != student.name)
        tally.students.push_back(student.name);
    }
  }
  std::vector<CommonMistake> mistakes;
  for (const auto& [key, tally] : tallies) {
    const auto usual =
        std::ranges::max_element(tally.reasons, {}, [](const auto& each) { return each.second; });
    mistakes.push_back({key.first, key.second, usual->first, tally.students});
  }
  std::ranges::stable_sort(mistakes, std::greater(),
                           [](const CommonMistake& each) { return each.students.size(); });
  return mistakes;
}

Gradebook merge_shards(std::vector<Gradebook> parts, const std::vector<std::string>& sources) {
  Gradebook whole = parts.at(0);
  whole.students.clear();
  std::map<std::size_t, std::string> seen;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (const std::string_view what = difference_between(whole, parts[i]); !what.empty()) {
      throw InputError(fmt::format(
          "{} and {} differ in {}. Grade every shard from the same folder, with the same options.",
          sources[0], sources[i], what));
    }
    const std::size_t index = parts[i].shard.index;
    if (!seen.emplace(index, sources[i]).second) {
      throw InputError(fmt::format("{} and {} both hold shard {}/{}. Give each shard once.",
                                   seen[index], sources[i], index, whole.shard.count));
    }
    if (!contains(whole.sandbox, parts[i].sandbox)) whole.sandbox += ", " + parts[i].sandbox;
    std::ranges::move(parts[i].students, std::back_inserter(whole.students));
  }
  std::vector<std::string> missing;
  for (std::size_t index = 1; index <= whole.shard.count && missing.size() < kMaxShardsNamed;
       ++index) {
    if (!seen.contains(index))
      missing.push_back(fmt::format("--shard {}/{}", index, whole.shard.count));
  }
  if (!missing.empty()) {
    throw InputError(fmt::format("{} of {} shards are here. Add the JSON from: {}.", seen.size(),
                                 whole.shard.count, join(missing, ", ")));
  }
  std::ranges::sort(whole.students, {}, &Student::name);
  whole.shard = {};
  return whole;
}

}  // namespace lockstep::grading
