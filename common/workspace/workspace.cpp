#include "workspace/workspace.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "support/errors.hpp"
#include "support/installation.hpp"
#include "workspace/languages.hpp"

namespace lockstep {
namespace {

constexpr std::string_view kProgressName = "progress.json";
/// Enough for a lesson's slides.
constexpr std::size_t kMaxCopiedBytes = std::size_t{256} << 20;

bool looks_like_workspace(const fs::path& folder) {
  std::error_code unreadable;
  if (!fs::exists(folder / kProgressName, unreadable)) return false;
  for (const fs::path& entry : sorted_entries(folder)) {
    if (is_lesson_folder(entry)) return true;
  }
  return false;
}

/// Only the course. Unlike ProgressFile it leaves a damaged file alone, for that to report.
std::optional<Progress> course_in(const fs::path& folder) {
  try {
    const auto document =
        nlohmann::json::parse(read_bytes(folder / kProgressName, kMaxCopiedBytes));
    return Progress{.course = document.value("course", ""),
                    .course_from_workspace = document.value("course_from_workspace", "")};
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

std::string best_key(const Verdict& verdict, const StepVerdict& step, const StepSpeed& speed) {
  return fmt::format("{}/{}/{}", words(verdict.backend).id, speed.estimate.gpu, step.title);
}

/// A fresh file, so that it is writable even where the installation is not.
void copy_content(const fs::path& from, const fs::path& to) {
  make_folder(to.parent_path());
  write_atomically(to, read_bytes(from, kMaxCopiedBytes));
}

/// Keeps all the files in `folder` that are named like `starters`, or none. They are copied, not
/// moved: one may be a link into the learner's own repository.
fs::path back_up(const fs::path& folder, const std::vector<fs::path>& starters) {
  fs::path backup = unused_name(folder / "backup", "-");
  std::error_code error;
  fs::create_directory(backup, error);
  for (const fs::path& starter : starters) {
    if (!error) fs::copy_file(folder / starter.filename(), backup / starter.filename(), error);
  }
  if (!error) return backup;
  std::error_code ignored;
  fs::remove_all(backup, ignored);
  throw MachineError(fmt::format(
      "nothing was reset, since no backup can be made in {}: {}. Free some space there, "
      "or make the folder writable.",
      display_path(folder), error.message()));
}

}  // namespace

Workspace::Workspace(const fs::path& folder, const Catalogue& catalogue,
                     const ProgressFile::Notify& notify)
    : folder_(fs::absolute(folder).lexically_normal()),
      catalogue_(&catalogue),
      progress_(folder_ / kProgressName, notify) {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) {
    throw InputError(
        fmt::format("cannot make the workspace {}: {}. Choose another with --workspace.",
                    display_path(folder_), error.message()));
  }
  try {
    for (const Lesson& lesson : catalogue.lessons()) {
      if (fs::exists(folder_of(lesson))) continue;
      restore_missing(lesson);
      ++lessons_added_;
    }
  } catch (const std::runtime_error& unwritable) {
    // The lessons that it has can still be checked.
    if (!looks_like_workspace(folder_)) throw;
    notify(fmt::format("Some lessons could not be added: {}", unwritable.what()));
  }
  if (!fs::exists(folder_ / kProgressName)) progress_.update([](Progress&) {});
  remember_course();
}

void Workspace::remember_course() const {
  std::error_code error;
  const bool is_built_in = fs::equivalent(catalogue_->folder(), share_folder() / "course", error);
  const fs::path course = is_built_in ? fs::path() : fs::canonical(catalogue_->folder());
  const std::optional<Progress> stored = course_in(folder_);
  if (stored ? stored->course == course.string() : course.empty()) return;
  progress_.update([&](Progress& progress) {
    progress.course = course;
    progress.course_from_workspace = course.lexically_relative(fs::canonical(folder_));
  });
}

fs::path Workspace::course_of(const fs::path& folder) {
  const std::optional<Progress> stored = course_in(folder);
  if (!stored || stored->course.empty()) return {};
  for (const fs::path& course :
       {folder / stored->course_from_workspace, fs::path(stored->course)}) {
    std::error_code unreadable;
    if (fs::exists(course / "course.so", unreadable)) return fs::canonical(course);
  }
  throw InputError(fmt::format(
      "the workspace {} belongs to the course in {}, which is no longer there. Give --course its "
      "new folder, or `--course built-in` for Lockstep's own lessons.",
      display_path(folder), stored->course));
}

fs::path Workspace::default_folder() {
  for (fs::path folder = fs::current_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (looks_like_workspace(folder)) return folder;
  }
  const char* chosen = std::getenv("LOCKSTEP_WORKSPACE");
  return chosen != nullptr && *chosen != '\0' ? chosen : "workspace";
}

const Lesson& Workspace::current(const Progress& progress) const {
  for (const Lesson& lesson : catalogue_->lessons()) {
    if (lesson.folder == progress.current) return lesson;
  }
  for (const Lesson& lesson : catalogue_->lessons()) {
    if (!progress.is_done(lesson) && !is_optional(lesson, *catalogue_, progress.followed()))
      return lesson;
  }
  return catalogue_->lessons().back();
}

void Workspace::record(const Verdict& verdict) const {
  const Status status = verdict.status();
  if (status == Status::skip || status == Status::error) return;
  progress_.update([&](Progress& progress) {
    std::set<Backend>& passed = progress.lessons[verdict.lesson->folder].passed;
    if (status == Status::pass) passed.insert(verdict.backend);
    for (const StepVerdict& step : verdict.steps) {
      if (step.status >= Status::fail && !step.is_too_slow) passed.erase(verdict.backend);
      if (step.status != Status::pass || !step.speed) continue;
      const double seconds = step.speed->estimate.seconds();
      double& best = progress.lessons[verdict.lesson->folder]
                         .best_seconds.try_emplace(best_key(verdict, step, *step.speed), seconds)
                         .first->second;
      best = std::min(best, seconds);
    }
  });
}

void Workspace::recall_best(Verdict& verdict) const {
  std::map<std::string, double> best =
      progress_.read().lessons[verdict.lesson->folder].best_seconds;
  for (StepVerdict& step : verdict.steps) {
    if (step.speed) step.speed->best_seconds = best[best_key(verdict, step, *step.speed)];
  }
}

std::size_t Workspace::take_hint(const Lesson& lesson, std::size_t step) const {
  const std::vector<const Hint*> hints = hints_for(lesson, step);
  const Progress after = progress_.update([&](Progress& progress) {
    Progress::Record& record = progress.lessons[lesson.folder];
    if (hints_for(lesson, record.hint_step) != hints) record.hints_seen = 0;
    record.hint_step = step;
    record.hints_seen = record.hints_seen < hints.size() ? record.hints_seen + 1 : hints.size();
  });
  return after.lessons.at(lesson.folder).hints_seen;
}

std::vector<fs::path> Workspace::restore_missing(const Lesson& lesson) const {
  make_folder(folder_of(lesson));
  std::vector<fs::path> originals = sorted_entries(lesson.starters);
  for (const fs::path& file : reading_files(lesson)) originals.push_back(file);
  std::vector<fs::path> restored;
  for (const fs::path& original : originals) {
    const fs::path home = original.parent_path() == lesson.starters
                              ? lesson.starters
                              : lesson.text_file.parent_path();
    const fs::path copy = folder_of(lesson) / original.lexically_relative(home);
    if (fs::exists(fs::symlink_status(copy))) continue;
    copy_content(original, copy);
    restored.push_back(copy);
  }
  return restored;
}

std::optional<fs::path> Workspace::reset(const Lesson& lesson,
                                         const std::vector<Backend>& backends) const {
  std::vector<fs::path> changed;
  for (const fs::path& starter : exercise_files(lesson.starters, backends)) {
    const fs::path copy = folder_of(lesson) / starter.filename();
    if (!fs::exists(copy)) continue;
    if (fs::file_size(copy) == fs::file_size(starter) &&
        read_bytes(copy, kMaxTextBytes) == read_bytes(starter, kMaxTextBytes)) {
      continue;
    }
    changed.push_back(starter);
  }
  std::optional<fs::path> backup;
  if (!changed.empty()) backup = back_up(folder_of(lesson), changed);
  for (const fs::path& starter : changed)
    copy_content(starter, folder_of(lesson) / starter.filename());
  restore_missing(lesson);
  progress_.update([&](Progress& progress) {
    for (const Backend backend : backends) progress.lessons[lesson.folder].passed.erase(backend);
  });
  return backup;
}

}  // namespace lockstep
