#include "grading/submission.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "grading/sandbox/policy.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep::grading {
namespace {

constexpr std::size_t kMaxStudents = 5000;
constexpr std::size_t kMaxDepth = 6;
constexpr std::size_t kMaxEntries = 20'000;

std::string plain_name(const fs::path& path) { return lowercase(path.filename().string()); }

bool is_clutter(const fs::path& path) {
  const std::string name = plain_name(path);
  return name.starts_with('.') || name == "__macosx" || name == "lost+found";
}

bool is_archive(const fs::path& path) {
  return contains(" .zip .tar .gz .tgz .xz .bz2 .7z .rar ",
                  fmt::format(" {} ", lowercase(path.extension().string())));
}

/// In a whole checkout, these hold folders named like the lessons, and none is the student's.
bool is_course_material(const fs::path& folder) {
  std::error_code unreadable;
  int parts = 0;
  bool is_one = false;
  for (const char* part : {"lessons", "kernels", "solutions"}) {
    parts += fs::is_directory(folder.parent_path() / part, unreadable) ? 1 : 0;
    is_one |= folder.filename() == part;
  }
  return is_one && parts >= 2;
}

/// Reads one student's folder. It follows no link out of it, which could lead to the answers.
class SubmissionReader {
 public:
  SubmissionReader(const fs::path& folder, Submission& submission)
      : root_(fs::canonical(folder)), submission_(submission) {
    explore();
  }

  /// `alone` says that no other lesson is graded, so that loose files can only be meant for it.
  Work read(const Lesson& lesson, Backend backend, bool alone) {
    std::vector<fs::path> candidates = folders_;
    std::erase_if(candidates, [&](const fs::path& each) {
      return plain_name(each) != lowercase(lesson.folder);
    });
    if (candidates.empty() && alone) {
      candidates = {root_};
      // Some lessons share file names, so another lesson's folder does not count.
      std::ranges::copy_if(folders_, std::back_inserter(candidates), [&](const fs::path& each) {
        return each != root_ && !is_lesson_folder(each);
      });
    }

    // Of several copies, the first that has been worked on counts.
    std::optional<std::pair<fs::path, Work>> chosen;
    for (const fs::path& candidate : candidates) {
      Work work = read_from(candidate, lesson, backend);
      if (!chosen || (!chosen->second.attempted && work.attempted)) {
        chosen = {candidate, std::move(work)};
      } else if (work.attempted && work.files != chosen->second.files) {
        note(fmt::format("{} was graded, and not the different copy in {}.", shown(chosen->first),
                         shown(candidate)));
      }
    }
    if (chosen && chosen->second.attempted) return std::move(chosen->second);
    if (!chosen && !unreadable_.empty()) return unreadable(unreadable_);
    if (!archive_.empty()) {
      note(fmt::format("{} was not unpacked. If it holds the work, unpack it and grade again.",
                       shown(archive_)));
    }
    if (chosen) return std::move(chosen->second);
    std::vector<std::string> names;
    for (const fs::path& starter : exercise_files(lesson.starters, {backend}))
      names.push_back(starter.filename());
    return {.obstacle = fmt::format("{} missing: the submission has no folder called {}.",
                                    subject(names), lesson.folder),
            .attempted = false};
  }

 private:
  /// Lists the folders level by level, so that those nearest the top come first.
  void explore() {
    folders_ = {root_};
    std::size_t entries = 0;
    for (std::size_t i = 0; i < folders_.size(); ++i) {
      const fs::path folder = folders_[i];
      if (::access(folder.c_str(), R_OK | X_OK) != 0) unreadable_ = folder;
      if (std::ranges::count(shown(folder), '/') + 1 >= std::ptrdiff_t{kMaxDepth}) break;
      for (const fs::path& entry : sorted_entries(folder)) {
        if (++entries > kMaxEntries) {
          note(fmt::format("Only the first {} files were searched.", with_commas(kMaxEntries)));
          return;
        }
        if (is_clutter(entry)) continue;
        if (is_archive(entry) && archive_.empty()) archive_ = entry;
        std::error_code error;
        if (fs::is_directory(fs::symlink_status(entry, error)) && !is_course_material(entry))
          folders_.push_back(entry);
      }
    }
  }

  Work read_from(const fs::path& folder, const Lesson& lesson, Backend backend) {
    if (::access(folder.c_str(), R_OK | X_OK) != 0) return unreadable(folder);
    const std::vector<fs::path> present = sorted_entries(folder);
    Work work{.attempted = false};
    std::vector<std::string> missing;
    std::string advice;
    for (const fs::path& starter : exercise_files(lesson.starters, {backend})) {
      const std::string name = starter.filename();
      auto file = std::ranges::find(present, folder / name);
      if (file == present.end()) file = std::ranges::find(present, lowercase(name), plain_name);
      if (file == present.end()) {
        missing.push_back(name);
        for (const fs::path& other : present) {
          if (!plain_name(other).starts_with(lowercase(name))) continue;
          advice =
              fmt::format(" There is a {}, but the name must match.", other.filename().string());
        }
      } else if (std::optional<Work> refusal = read_file(*file, work.files[name])) {
        return std::move(*refusal);
      } else {
        // The launch's settings are shared, and may have been changed for another language.
        work.attempted |= starter.extension() != ".toml" && work.files[name] != read_text(starter);
      }
    }
    if (!missing.empty()) {
      work.attempted |= !advice.empty();
      work.obstacle = fmt::format("{} missing from {}.{}", subject(missing), shown(folder), advice);
      if (work.attempted) work.mistake = "a missing file";
    } else if (!work.attempted) {
      work.obstacle = "Not attempted: the files are still the starters.";
    }
    return work;
  }

  std::optional<Work> read_file(const fs::path& file, std::string& text) {
    const auto unusable = [](const std::string& why) {
      return Work{.obstacle = why, .mistake = "a file that cannot be used"};
    };
    std::error_code error;
    const fs::path real = fs::canonical(file, error);
    if (error || !is_within(real, root_)) {
      return unusable(fmt::format(
          "{} is a link to a file outside the submission. Hand in the file itself.", shown(file)));
    }
    if (::access(real.c_str(), R_OK) != 0) return unreadable(file);
    try {
      text = read_text(real);
    } catch (const InputError& refusal) {
      return unusable(replace_all(refusal.what(), display_path(real), shown(file)));
    }
    submission_.sample = real;
    return std::nullopt;
  }

  /// Permissions are set by whatever unpacked the submission, and say nothing of the work.
  [[nodiscard]] Work unreadable(const fs::path& path) const {
    return {.obstacle = fmt::format("The grader may not read {}. Mend that with chmod -R u+rX.",
                                    shown(path)),
            .status = Status::error};
  }

  static std::string subject(const std::vector<std::string>& names) {
    return join(names, ", ") + (names.size() == 1 ? " is" : " are");
  }

  [[nodiscard]] std::string shown(const fs::path& path) const {
    return path == root_ ? "the submission" : path.lexically_relative(root_).string();
  }

  void note(const std::string& text) {
    if (std::ranges::count(submission_.notes, text) == 0) submission_.notes.push_back(text);
  }

  fs::path root_;
  Submission& submission_;
  std::vector<fs::path> folders_;
  fs::path archive_;
  fs::path unreadable_;
};

}  // namespace

std::vector<fs::path> list_students(const fs::path& folder,
                                    const std::vector<const Lesson*>& lessons,
                                    const std::function<void(const std::string&)>& notify) {
  std::vector<fs::path> students;
  for (const fs::path& entry : sorted_entries(folder)) {
    if (is_clutter(entry)) continue;
    if (std::ranges::count(lessons, entry.filename().string(), &Lesson::folder) > 0) {
      throw InputError(
          fmt::format("{} is one workspace, not a class. Give the folder that holds a folder for "
                      "each student, or add --single.",
                      display_path(folder)));
    }
    std::error_code error;
    if (fs::is_directory(entry, error)) {
      students.push_back(entry);
    } else if (is_archive(entry)) {
      notify(fmt::format("{} was left out. If it is a submission, unpack it into a folder.",
                         display_path(entry)));
    }
  }
  if (students.empty()) {
    throw InputError(fmt::format("{} has no folders in it. Put each student's workspace in one.",
                                 display_path(folder)));
  }
  if (students.size() > kMaxStudents) {
    throw InputError(fmt::format("{} has {} folders, and the limit is {}. Grade it in parts.",
                                 display_path(folder), with_commas(students.size()),
                                 with_commas(kMaxStudents)));
  }
  return students;
}

Submission read_submission(const fs::path& folder, const std::vector<const Lesson*>& lessons,
                           const std::vector<Backend>& backends) {
  Submission submission{.name = folder.filename()};
  SubmissionReader reader(folder, submission);
  for (const Lesson* lesson : lessons) {
    for (const Backend backend : backends) {
      submission.work.push_back(reader.read(*lesson, backend, lessons.size() == 1));
    }
  }
  return submission;
}

Work solution_of(const Lesson& lesson, Backend backend) {
  Work work;
  for (const fs::path& starter : exercise_files(lesson.starters, {backend})) {
    const fs::path solution = lesson.solutions / starter.filename();
    if (!fs::exists(solution)) {
      throw InputError(
          fmt::format("{} is missing. Grade with the instructor's copy of the course, which has "
                      "the solutions.",
                      display_path(solution)));
    }
    work.files[starter.filename()] = read_text(solution);
  }
  return work;
}

}  // namespace lockstep::grading
