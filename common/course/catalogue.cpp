#include "course/catalogue.hpp"

#include <algorithm>
#include <charconv>

#include "course/launch_file.hpp"
#include "course/lesson.hpp"
#include "course/toml_file.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/library.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

using Definitions = std::map<std::string, void (*)(LessonBuilder&)>;

/// Filled while a course's module is being loaded.
Definitions& registered() {
  static Definitions definitions;
  return definitions;
}

const Definitions& definitions_in(const fs::path& module) {
  // A module registers its lessons only the first time that it is loaded.
  static std::map<fs::path, Definitions> by_module;
  if (!by_module.contains(module)) {
    const Library library(module);
    if (!library) throw InputError(fmt::format("cannot load the course: {}.", library.error()));
    by_module[module] = std::exchange(registered(), {});
  }
  return by_module[module];
}

std::vector<std::size_t> steps_of_hint(const toml::table& description, std::size_t index,
                                       const fs::path& file) {
  const auto given = description["hint"][index]["steps"];
  std::vector<std::size_t> steps;
  for (std::size_t i = 0; given[i]; ++i) steps.push_back(given[i].value_or(0U));
  if (given && (steps.empty() || std::ranges::count(steps, 0U) > 0)) {
    throw InputError(fmt::format("{}:{}: `steps` lists numbers from 1, as in `steps = [2, 3]`.",
                                 display_path(file), given.node()->source().begin.line));
  }
  return steps;
}

void read_description(Lesson& lesson, const fs::path& file) {
  const toml::table table = read_toml(file);
  lesson.title = table["title"].value_or(lesson.name);
  lesson.part = table["part"].value_or(1);
  lesson.minutes = table["minutes"].value_or(0);
  lesson.points = table["points"].value_or(0);
  lesson.virtual_gpu = table["virtual_gpu"].value_or(false);
  for (std::size_t i = 0; table["hint"][i]; ++i) {
    const auto entry = table["hint"][i];
    Hint& hint = lesson.hints.emplace_back(Hint{entry["text"].value_or(std::string())});
    hint.steps = steps_of_hint(table, i, file);
    for (const Backend backend : kBackends) {
      if (const auto spelling = entry[words(backend).id].value<std::string>()) {
        hint.spellings[backend] = *spelling;
      }
    }
  }
}

}  // namespace

LessonRegistration::LessonRegistration(const char* folder, void (*define)(LessonBuilder&)) {
  registered()[folder] = define;
}

std::vector<fs::path> exercise_files(const fs::path& folder, const std::vector<Backend>& backends) {
  std::vector<fs::path> files = sorted_entries(folder);
  std::erase_if(files, [&](const fs::path& file) {
    const std::optional<Backend> language = backend_of_file(file.filename().string());
    return file.filename() != kLaunchFileName &&
           std::find(backends.begin(), backends.end(), language) == backends.end();
  });
  return files;
}

std::vector<fs::path> reading_files(const Lesson& lesson) {
  const fs::path plan = lesson.text_file.parent_path() / "plan.hpp";
  // A course may have a file of this name that holds answers, and then does not link to it.
  const bool is_shown = fs::exists(plan) && contains(read_text(lesson.text_file), "(plan.hpp)");
  return is_shown ? std::vector{lesson.text_file, plan} : std::vector{lesson.text_file};
}

bool is_lesson_folder(const fs::path& folder) {
  const std::string name = folder.filename();
  return name.find_first_not_of("0123456789") == 2 && name[2] == '-';
}

std::vector<const Hint*> hints_for(const Lesson& lesson, std::size_t step) {
  std::vector<const Hint*> hints;
  for (const Hint& hint : lesson.hints) {
    if (hint.steps.empty() || std::ranges::count(hint.steps, step) > 0) hints.push_back(&hint);
  }
  return hints;
}

void require_solutions(const Lesson& lesson) {
  if (fs::is_directory(lesson.solutions)) return;
  throw InputError(fmt::format("{} was handed out without its solutions. Your instructor has them.",
                               lesson.folder));
}

Catalogue::Catalogue(fs::path folder) {
  if (folder.empty()) folder = share_folder() / "course";
  if (!fs::exists(folder / "course.so")) {
    throw InputError(fmt::format(
        "{} has no course.so. Give --course the output folder of lockstep_add_course().",
        display_path(folder)));
  }
  folder_ = folder;
  const std::string built_for(trim(read_text(folder / kCourseVersionFile)));
  if (built_for != LOCKSTEP_VERSION) {
    throw InputError(fmt::format(
        "{} was built for Lockstep {}, and this is {}. Build it again, or ask for a new handout.",
        display_path(folder), built_for, LOCKSTEP_VERSION));
  }
  const bool is_handout = !fs::exists(folder / "solutions");
  const fs::path module = fs::canonical(folder / "course.so");
  for (const auto& [name, define] : definitions_in(module)) {
    if (is_handout && !fs::exists(folder / "lessons" / name)) continue;
    const auto part = [&](const char* kind) { return fs::weakly_canonical(folder / kind); };
    Lesson lesson{.name = name.substr(name.find('-') + 1),
                  .folder = name,
                  .text_file = part("lessons") / name / "README.md",
                  .starters = part("kernels") / name,
                  .solutions = part("solutions") / name,
                  .mistakes_file = part("tests/mistakes") / fmt::format("{}.toml", name)};
    std::from_chars(name.data(), name.data() + name.size(), lesson.number);
    read_description(lesson, part("lessons") / name / "lesson.toml");
    LessonBuilder builder;
    define(builder);
    lesson.steps = std::move(builder.steps);
    lessons_.push_back(std::move(lesson));
  }
  if (lessons_.empty()) throw InputError(fmt::format("{} has no lessons.", display_path(folder)));
}

const Lesson& Catalogue::find(std::string_view query) const {
  // A shell completes a lesson's name to a path such as workspace/04-reduction/.
  std::string wanted = replace_all(replace_all(lowercase(trim(query)), "_", "-"), " ", "-");
  if (wanted.ends_with('/')) wanted.pop_back();
  wanted = fs::path(wanted).filename();
  const std::string unpadded =
      wanted.substr(std::min(wanted.find_first_not_of('0'), wanted.size()));

  std::vector<std::string> names;
  for (const Lesson& lesson : lessons_) {
    if (wanted == lesson.name || unpadded == std::to_string(lesson.number) ||
        unpadded == fmt::format("{}-{}", lesson.number, lesson.name)) {
      return lesson;
    }
    names.insert(names.end(), {lesson.name, lesson.folder});
  }
  const std::string guess = closest(wanted, names);
  throw InputError(fmt::format("there is no lesson \"{}\".{} `lockstep list` shows all {}.", query,
                               guess.empty() ? "" : fmt::format(" Did you mean {}?", guess),
                               lessons_.size()));
}

}  // namespace lockstep
