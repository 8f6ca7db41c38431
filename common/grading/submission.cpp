#include "grading/submission.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "course/launch_file.hpp"
#include "grading/intake/encoding.hpp"
#include "grading/intake/host_code.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep::grading {
namespace {

/// A student's file, as a version of one starter.
struct Version {
  const SourceFile* file = nullptr;
  const Starter* starter = nullptr;
  bool is_likely = true;

  [[nodiscard]] bool is_changed() const { return !is_same_code(file->text, starter->text); }
  /// The launch's settings are shared, and may have been changed for another language.
  [[nodiscard]] bool is_attempt() const { return is_changed() && starter->name != kLaunchFileName; }
};

using Versions = std::vector<Version>;

Versions where(Versions versions, const std::function<bool(const Version&)>& holds) {
  std::erase_if(versions, std::not_fn(holds));
  return versions;
}

bool sounds_old(const fs::path& folder) {
  return std::ranges::any_of(plain_words(folder.string()), [](const std::string& word) {
    return word == "old" || word == "backup" || word == "bak";
  });
}

/// Makes whole copies of one lesson in one language from the versions of its files. Each folder
/// with work in it is a copy, or several if it has a file twice. What it lacks comes from
/// elsewhere.
class CopyMaker {
 public:
  CopyMaker(const Lesson& lesson, Backend backend, const Recogniser& recogniser,
            const Versions& all)
      : lesson_(lesson) {
    for (const fs::path& file : exercise_files(lesson.starters, {backend}))
      starters_.push_back(&recogniser.starter(lesson, file.filename()));
    versions_ = where(
        all, [&](const Version& each) { return std::ranges::count(starters_, each.starter) > 0; });
  }

  /// At most one more than kMaxCopies.
  std::vector<Work> make() {
    std::vector<fs::path> folders;
    for (const bool likely : {true, false}) {
      for (const Version& version : versions_) {
        const fs::path folder = version.file->path.parent_path();
        if (version.is_attempt() && version.is_likely == likely &&
            std::ranges::count(folders, folder) == 0)
          folders.push_back(folder);
      }
    }
    // Of copies that are equally good the first counts, and gives the feedback.
    std::ranges::stable_partition(folders, std::not_fn(sounds_old));
    for (const fs::path& folder : folders) combine(folder);
    std::ranges::stable_partition(copies_, std::not_fn(&Work::is_long_shot));
    if (std::ranges::all_of(copies_, &Work::is_long_shot))
      copies_.insert(copies_.begin(), nothing_to_grade());
    return std::move(copies_);
  }

 private:
  [[nodiscard]] Versions choices(const Starter* starter, const fs::path& folder) const {
    const Versions changed = where(versions_, [&](const Version& each) {
      return each.starter == starter && each.is_changed();
    });
    Versions near = where(
        changed, [&](const Version& each) { return each.file->path.parent_path() == folder; });
    if (near.empty()) near = changed;
    std::ranges::stable_sort(near, {}, [&](const Version& each) {
      return std::pair(!each.is_likely, each.file->path.filename() != starter->name);
    });
    Versions distinct;
    for (const Version& version : near) {
      const auto is_twin = [&](const Version& each) {
        return each.file->text == version.file->text;
      };
      if (distinct.size() <= kMaxCopies && std::ranges::none_of(distinct, is_twin))
        distinct.push_back(version);
    }
    return distinct;
  }

  void combine(const fs::path& folder) {
    if (copies_.size() > kMaxCopies) return;
    std::vector<Versions> sets{{}};
    for (const Starter* starter : starters_) {
      std::vector<Versions> longer;
      for (const Version& version : choices(starter, folder)) {
        for (Versions set : sets) {
          set.push_back(version);
          if (longer.size() <= kMaxCopies) longer.push_back(std::move(set));
        }
      }
      if (!longer.empty()) sets = std::move(longer);
    }
    for (const Versions& set : sets) {
      const Work work = work_from(set);
      add(without_test_programs(work));
      add(work);
    }
  }

  void add(const Work& work) {
    const auto is_twin = [&](const Work& each) { return each.files == work.files; };
    if (copies_.size() <= kMaxCopies && std::ranges::none_of(copies_, is_twin))
      copies_.push_back(work);
  }

  [[nodiscard]] Work work_from(const Versions& set) const {
    Work work{.is_long_shot = std::ranges::none_of(
                  set, [](const Version& each) { return each.is_likely && each.is_attempt(); })};
    for (const Starter* starter : starters_) work.files[starter->name] = starter->text;
    if (const std::vector<std::string> names = missing(); !names.empty()) {
      work.shortfall = subject(names) + " missing.";
      work.mistake = "a missing file";
    }
    bool can_run = false;
    for (const Version& version : set) {
      const SourceFile& file = *version.file;
      const std::string& name = version.starter->name;
      work.sources.push_back(file.path);
      if (file.is_closed) return {.obstacle = file.obstacle, .status = Status::error};
      if (!file.obstacle.empty()) {
        work.shortfall = file.obstacle;
        work.mistake = "a file that cannot be used";
        continue;
      }
      can_run |= version.is_attempt();
      work.files[name] = file.text;
    }
    work.guesses = guesses_in(set);
    if (!can_run) work.obstacle = std::exchange(work.shortfall, {});
    return work;
  }

  /// Files whose names speak for themselves share a sentence.
  [[nodiscard]] std::vector<std::string> guesses_in(const Versions& set) const {
    const Versions guessed = where(set, [&](const Version& each) { return is_guess(each); });
    const auto is_plain = [](const Version& each) {
      return squeezed(each.file->path.filename().string())
          .starts_with(squeezed(fs::path(each.starter->name).stem().string()));
    };
    const bool has_several = std::ranges::count_if(guessed, is_plain) > 1;
    std::vector<std::string> sentences;
    std::vector<std::string> plain;
    for (const Version& version : guessed) {
      const std::string path = version.file->path;
      if (has_several && is_plain(version)) {
        plain.push_back(path);
      } else {
        sentences.push_back(
            fmt::format("{} was taken as {}/{}.", path, lesson_.folder, version.starter->name));
      }
    }
    if (has_several)
      sentences.push_back(fmt::format("{} were taken for {}.", join(plain, ", "), lesson_.folder));
    return sentences;
  }

  [[nodiscard]] bool is_guess(const Version& version) const {
    const fs::path folder = version.file->path.parent_path();
    return lowercase(version.file->path.filename().string()) != lowercase(version.starter->name) ||
           lowercase(folder.filename().string()) != lesson_.folder ||
           folder.parent_path().filename() == "kernels";
  }

  [[nodiscard]] Work without_test_programs(Work work) const {
    const bool asks_for_program = std::ranges::any_of(
        lesson_.steps, [](const Step& step) { return step.program != nullptr; });
    for (auto& [name, text] : work.files) {
      const bool is_cuda = name.ends_with(".cu");
      if (is_cuda ? asks_for_program : !name.ends_with(".cl")) continue;
      if (std::optional<std::string> kernel = without_test_program(text, is_cuda)) {
        text = std::move(*kernel);
        work.guesses.push_back(
            fmt::format("The main() in {}/{} was left out.", lesson_.folder, name));
      }
    }
    return work;
  }

  /// Without those that are given complete, which nobody need hand in.
  [[nodiscard]] std::vector<std::string> missing() const {
    std::vector<std::string> names;
    for (const Starter* starter : starters_) {
      const auto is_it = [&](const Version& each) {
        return each.starter == starter && each.is_likely;
      };
      if (std::ranges::none_of(versions_, is_it) && contains(starter->text, "TODO"))
        names.push_back(starter->name);
    }
    return names;
  }

  [[nodiscard]] Work nothing_to_grade() const {
    const bool has_starters = std::ranges::any_of(versions_, [](const Version& each) {
      return each.is_likely && each.starter->name != kLaunchFileName;
    });
    const std::vector<std::string> names = missing();
    return {.obstacle = has_starters || names.empty()
                            ? "Not attempted: the files are still the starters."
                            : subject(names) + " missing, so the lesson was not handed in.",
            .attempted = false};
  }

  static std::string subject(const std::vector<std::string>& names) {
    return join(names, ", ") + (names.size() == 1 ? " is" : " are");
  }

  const Lesson& lesson_;
  std::vector<const Starter*> starters_;
  Versions versions_;
  std::vector<Work> copies_;
};

/// Whether someone might have expected it to be graded.
bool looks_like_work(const SourceFile& file) {
  const std::string name = lowercase(file.path.filename().string());
  const bool is_text = name.ends_with(".txt") || !contains(name, ".");
  if (name == "plan.hpp" || name.ends_with(".toml")) return false;
  return !is_text || contains(file.text, "void ");
}

}  // namespace

Submission read_submission(const HandIn& hand_in, const Recogniser& recogniser,
                           const std::vector<const Lesson*>& lessons,
                           const std::vector<Backend>& backends) {
  const Inventory inventory = take_inventory(hand_in);
  Submission submission{hand_in.name, hand_in.id, hand_in.late, inventory.notes};
  submission.documents = inventory.documents;
  Versions versions;
  for (const SourceFile& file : inventory.files) {
    Versions own;
    for (const auto& [starter, is_likely] : recogniser.identify(file))
      own.push_back({&file, starter, is_likely});
    // An untouched starter is nothing else, even if another lesson has a file of its name. But one
    // that is given complete may be an earlier lesson's answer, unless its folder says otherwise.
    const Versions untouched = where(own, [&](const Version& each) {
      return !each.is_changed() && (contains(each.starter->text, "TODO") ||
                                    each.starter->lesson == recogniser.lesson_named_in(file.path));
    });
    if (!untouched.empty()) own = untouched;
    versions.insert(versions.end(), own.begin(), own.end());

    const auto is_graded = [&](const Version& each) {
      const std::optional<Backend> language = backend_of_file(each.starter->name);
      const bool is_set = std::ranges::count(lessons, each.starter->lesson) > 0;
      // In its own lesson's folder, it is plainly work for another week.
      if (!is_set) return file.path.parent_path().filename() == each.starter->lesson->folder;
      return each.is_likely && (!language || std::ranges::count(backends, *language) > 0);
    };
    if (untouched.empty() && looks_like_work(file) && std::ranges::none_of(own, is_graded))
      submission.spare_files.push_back(file.path);
  }

  for (const Lesson* lesson : lessons) {
    for (const Backend backend : backends) {
      std::vector<Work> copies = CopyMaker(*lesson, backend, recogniser, versions).make();
      if (copies.size() > kMaxCopies) {
        copies.resize(kMaxCopies);
        submission.notes.push_back(
            fmt::format("Only the first {} copies of {} were graded.", kMaxCopies, lesson->folder));
      }
      if (!copies.front().attempted && !inventory.closed_folder.empty())
        copies.front() = {.obstacle = inventory.closed_folder, .status = Status::error};
      if (!lesson->speaks(backend)) {
        copies = {{.obstacle = fmt::format("The lesson is not set in {}.", words(backend).title),
                   .attempted = false}};
      }
      submission.copies.push_back(std::move(copies));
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
