#include "check/verifier.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "check/mistakes.hpp"
#include "check/mutations.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

bool is_caught(const Mistake& mistake, const Verdict& verdict) {
  if (verdict.status() != Status::fail && verdict.status() != Status::timeout) return false;
  const StepVerdict& step = verdict.worst();
  if (mistake.expected.empty()) return fails_when_run(step);
  const bool right_kind =
      (mistake.expected == "goal" && step.missed_goal) ||
      (!step.findings.empty() && name_of(step.findings.front().kind) == mistake.expected);
  std::string said = step.reason;
  for (const Finding& finding : step.findings) said += finding.message();
  return right_kind && contains(said, mistake.says);
}

bool has_three_hints_a_step(const Lesson& lesson) {
  for (std::size_t step = 1; step <= lesson.steps.size(); ++step) {
    if (hints_for(lesson, step).size() != 3) return false;
  }
  return std::ranges::all_of(lesson.hints, [&](const Hint& hint) {
    return hint.steps.empty() || std::ranges::max(hint.steps) <= lesson.steps.size();
  });
}

class LessonVerifier {
 public:
  LessonVerifier(const Lesson& lesson, Backend backend, Checker& checker, std::uint64_t seed,
                 const std::function<void(const Claim&)>& report)
      : lesson_(lesson), backend_(backend), checker_(checker), seed_(seed), report_(report) {
    fs::copy(lesson.solutions, copy_, fs::copy_options::recursive);
  }

  void run(Thoroughness thoroughness) {
    const bool tries_mistakes = thoroughness == Thoroughness::every_mutant;
    const Verdict solution = checker_.check(lesson_, {.folder = copy_, .seed = seed_});
    report_({"the solution passes", solution.status() == Status::pass, solution});
    if (solution.status() != Status::pass) return;
    if (lesson_.speed_points > 0) {
      const auto is_estimated = [](const StepVerdict& step) { return step.speed.has_value(); };
      report_({"each step has an estimate, for its points for speed",
               std::ranges::all_of(solution.steps, is_estimated), solution});
    }

    const Verdict starter =
        checker_.check(lesson_, {.folder = lesson_.starters, .seed = seed_, .estimates = false});
    report_({"the starter compiles, and fails every step",
             std::all_of(starter.steps.begin(), starter.steps.end(), fails_when_run), starter});
    if (tries_mistakes) {
      for (const Mistake& mistake : listed_mistakes(lesson_, backend_))
        try_out(mistake, solution, false);
      mutate(solution, false);
    }

    const Verdict tuned = checker_.check(lesson_, {.folder = copy_, .seed = seed_, .tuned = true});
    if (tuned.steps.empty()) return;
    report_({"the tuned versions pass", tuned.status() == Status::pass, tuned});
    if (tries_mistakes && tuned.status() == Status::pass) mutate(tuned, true);
  }

 private:
  void mutate(const Verdict& sound, bool tuned) {
    std::map<fs::path, std::vector<std::string>> files;
    for (const StepVerdict& step : sound.steps) {
      // A program costs a whole compile for each mutant, so it has only its listed mistakes.
      if (!step.is_program) files.insert(step.files.begin(), step.files.end());
    }
    for (const auto& [file, sizes] : files) {
      const fs::path relative = file.lexically_relative(copy_);
      if (tuned && !relative.has_parent_path()) continue;  // Borrowed from the solution.
      const std::string text = read_text(file);
      std::vector<Mutant> mutants = without_each_guard(text, sizes);
      for (Mutant& mutant : without_each_barrier(text)) mutants.push_back(std::move(mutant));
      const std::string entry = backend_ == Backend::vulkan ? "main" : file.stem().string();
      mutants.push_back(with_empty_body(text, entry).value_or(Mutant{"(body not found)", text}));
      for (const Mutant& mutant : mutants) {
        try_out({fmt::format("{} {}", relative.string(), mutant.name), {{relative, mutant.text}}},
                sound, tuned);
      }
    }
  }

  void try_out(const Mistake& mistake, const Verdict& sound, bool tuned) {
    for (const auto& [file, text] : mistake.files) write_atomically(copy_ / file, text);
    const auto is_affected = [&](std::size_t step) {
      return std::any_of(mistake.files.begin(), mistake.files.end(), [&](const auto& edited) {
        return edited.first.extension() == ".toml" ||
               sound.steps.at(step).files.contains(copy_ / edited.first);
      });
    };
    const Verdict verdict = checker_.check(lesson_, {.folder = copy_,
                                                     .seed = seed_,
                                                     .tuned = tuned,
                                                     .wants_step = is_affected,
                                                     .stop_at_first_failure = true,
                                                     .estimates = mistake.expected == "slow"});
    std::string statement = mistake.name + " fails";
    if (!mistake.expected.empty())
      statement = fmt::format("\"{}\" fails as {}", mistake.name, mistake.expected);
    if (!mistake.says.empty()) statement += fmt::format(", saying \"{}\"", mistake.says);
    report_({statement, is_caught(mistake, verdict), verdict});
    for (const auto& [file, text] : mistake.files) {
      write_atomically(copy_ / file, read_text(lesson_.solutions / file));
    }
  }

  const Lesson& lesson_;
  Backend backend_;
  Checker& checker_;
  std::uint64_t seed_;
  const std::function<void(const Claim&)>& report_;
  TemporaryFolder scratch_;
  fs::path copy_ = (scratch_.path() / lesson_.folder).lexically_normal();
};

}  // namespace

bool fails_when_run(const StepVerdict& step) {
  if (step.status != Status::fail && step.status != Status::timeout) return false;
  if (step.missed_goal) return true;
  const Finding& cause = step.findings.front();
  return cause.kind != FindingKind::compile_error && cause.kind != FindingKind::unsupported &&
         cause.code != FindingCode::time_limit;
}

std::vector<Claim> verify_materials(const Lesson& lesson) {
  const std::vector<Backend>& all = lesson.languages;
  const std::vector<fs::path> starters = exercise_files(lesson.starters, all);
  const bool starters_guide = std::all_of(starters.begin(), starters.end(), [&](const auto& file) {
    const fs::path solution = lesson.solutions / file.filename();
    const std::string text = read_text(file);
    return fs::exists(solution) && (contains(text, "TODO") || text == read_text(solution));
  });
  return {
      {"it has its text", fs::exists(lesson.text_file) && !read_text(lesson.text_file).empty()},
      {"it has three hints for each step", has_three_hints_a_step(lesson)},
      {"it has minutes and points", lesson.minutes > 0 && lesson.points > 0},
      {"each starter has a TODO, or is the same as its solution", starters_guide},
      {"each solution has a starter",
       std::ranges::all_of(
           exercise_files(lesson.solutions, {kBackends.begin(), kBackends.end()}),
           [&](const fs::path& file) { return fs::exists(lesson.starters / file.filename()); })},
      {"it lists mistakes in every language",
       std::all_of(all.begin(), all.end(),
                   [&](Backend backend) { return !listed_mistakes(lesson, backend).empty(); })},
  };
}

void verify_lesson(const Lesson& lesson, Backend backend, Checker& checker, std::uint64_t seed,
                   const std::function<void(const Claim&)>& report, Thoroughness thoroughness) {
  LessonVerifier(lesson, backend, checker, seed, report).run(thoroughness);
}

}  // namespace lockstep
