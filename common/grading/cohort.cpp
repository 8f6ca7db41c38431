#include "grading/cohort.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "grading/journal.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep::grading {
namespace {

/// A kernel if there is one, since that is what another student would want to read.
fs::path sample_of(const fs::path& part) {
  std::error_code error;
  if (!fs::is_directory(part, error)) return fs::is_symlink(part, error) ? fs::path() : part;
  for (const fs::path& entry : sorted_entries(part)) {
    const bool is_wanted =
        fs::is_directory(entry, error) ||
        (fs::is_regular_file(entry, error) && backend_of_file(entry.filename().string()));
    if (is_clutter(entry) || fs::is_symlink(entry, error) || !is_wanted) continue;
    if (fs::path sample = sample_of(entry); !sample.empty()) return sample;
  }
  return {};
}

void refuse_one_workspace(const GradingRequest& request, const std::vector<HandIn>& students) {
  for (const HandIn& student : students) {
    if (std::ranges::count(request.lessons, student.name, &Lesson::folder) == 0) continue;
    throw InputError(
        fmt::format("{} is one workspace, not a class. Give the folder that holds a folder for "
                    "each student, or add --single.",
                    display_path(request.folder)));
  }
}

void warn_of_lessons_nobody_has(const GradingRequest& request, const Cohort& cohort,
                                const ClassExport::Notify& notify) {
  std::vector<std::string> absent;
  const std::size_t languages = request.backends.size();
  for (std::size_t i = 0; i < request.lessons.size(); ++i) {
    const auto has_it = [&](const Submission& submission) {
      return std::ranges::any_of(std::span(submission.copies).subspan(i * languages, languages),
                                 [](const auto& copies) { return copies.front().attempted; });
    };
    if (std::ranges::none_of(cohort.submissions, has_it))
      absent.push_back(request.lessons[i]->folder);
  }
  if (absent.empty() || cohort.submissions.empty()) return;
  notify(fmt::format(
      "Warning: nobody handed in {}. If the work is for a course of your own, --course is missing. "
      "Otherwise check --lessons and --backend.",
      absent.size() > 3
          ? fmt::format("{} or {} of the other lessons", absent.front(), absent.size() - 1)
          : join(absent, " or ")));
}

}  // namespace

Cohort read_cohort(const GradingRequest& request, const ClassExport::Notify& notify) {
  const ClassExport exported(request.folder, request.single, notify);
  const std::vector<HandIn>& students = exported.students();
  if (!request.single) refuse_one_workspace(request, students);
  const Recogniser recogniser(*request.course, request.lessons);
  const bool needs_shared_seed = request.shard.count > 1 && !request.seed;
  const bool is_packed = !fs::is_directory(request.folder);
  Cohort cohort;
  if (is_packed) cohort.samples = {fs::canonical(request.folder)};
  std::string all_work;
  for (std::size_t i = 0; i < students.size(); ++i) {
    cohort.roster = digest_of({cohort.roster, students[i].name});
    const bool is_ours = (i % request.shard.count) + 1 == request.shard.index;
    if (!is_ours && !needs_shared_seed) continue;
    Submission submission =
        read_submission(students[i], recogniser, request.lessons, request.backends);
    for (const std::vector<Work>& copies : submission.copies) {
      for (const auto& [name, text] : copies.front().files) all_work = digest_of({all_work, text});
    }
    if (!is_ours) continue;
    cohort.submissions.push_back(std::move(submission));
    const fs::path sample = is_packed ? fs::path() : sample_of(students[i].parts.front().path);
    if (!sample.empty()) cohort.samples.push_back(fs::weakly_canonical(sample));
  }
  if (needs_shared_seed)
    cohort.shared_seed = std::stoull(digest_of({cohort.roster, all_work}), nullptr, 16) % 1'000'000;
  warn_of_lessons_nobody_has(request, cohort, notify);
  return cohort;
}

}  // namespace lockstep::grading
