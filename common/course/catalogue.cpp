#include "course/catalogue.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "course/launch_file.hpp"
#include "course/lesson.hpp"
#include "course/toml_table.hpp"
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
  const toml::table document = read_authored_toml(file);
  const TomlTable table(document, file,
                        {"format", "title", "part", "minutes", "points", "speed_points",
                         "speed_ratio", "virtual_gpu", "hint"});
  if (table.whole_number("format", 1) != 1)
    table.refuse("format", "this Lockstep reads format 1. Update it to read this lesson.");
  lesson.title = table.text("title", lesson.name);
  lesson.part = table.whole_number("part", 1);
  lesson.minutes = table.whole_number("minutes", 0);
  lesson.exact_points = table.number("points", 0);
  lesson.points = static_cast<int>(std::ceil(lesson.exact_points));
  lesson.speed_points = table.number("speed_points", 0);
  lesson.speed_ratio = table.number("speed_ratio", lesson.speed_ratio, 0.01);
  lesson.virtual_gpu = table.flag("virtual_gpu");
  for (const TomlTable& entry :
       table.tables("hint", {"text", "steps", "opencl", "cuda", "vulkan"})) {
    Hint& hint = lesson.hints.emplace_back(Hint{entry.text("text")});
    hint.steps = steps_of_hint(document, lesson.hints.size() - 1, file);
    for (const Backend backend : kBackends) {
      if (entry.has(words(backend).id)) hint.spellings[backend] = entry.text(words(backend).id);
    }
  }
}

void find_languages(Lesson& lesson) {
  const std::vector<fs::path> starters = sorted_entries(lesson.starters);
  std::vector<Backend> found = lesson.languages;
  std::erase_if(found, [&](Backend backend) {
    return std::ranges::none_of(starters, [&](const fs::path& file) {
      return backend_of_file(file.filename().string()) == backend;
    });
  });
  if (!found.empty()) lesson.languages = found;
}

bool has_extension(const fs::path& file, std::string_view extensions) {
  return std::ranges::count(split(extensions, ' '), lowercase(file.extension().string())) > 0;
}

/// `text` is the lesson's, and `path` starts from its folder.
bool is_for_learners(const fs::path& path, const std::string& text) {
  const std::string name = path.string();
  const bool is_linked = std::ranges::any_of(
      std::array{name, replace_all(name, " ", "%20")}, [&](const std::string& link) {
        return contains(text, '(' + link) || contains(text, "(./" + link) ||
               contains(text, "(<" + link) || contains(text, "=\"" + link) ||
               contains(text, "]: " + link);
      });
  // The host program holds answers, and so may a plan.hpp that the text does not link to.
  if (has_extension(path, ".cpp .hpp .h .toml")) return is_linked && name == "plan.hpp";
  if (is_linked) return true;
  const bool sounds_secret =
      std::ranges::any_of(std::array{"solution", "answer", "private"},
                          [&](const char* word) { return contains(lowercase(name), word); });
  return !sounds_secret &&
         has_extension(path,
                       ".png .jpg .jpeg .gif .svg .webp .pdf .ppt .pptx .odp .key .mp4 .webm");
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

bool Lesson::speaks(Backend backend) const { return std::ranges::count(languages, backend) > 0; }

std::vector<Backend> Lesson::languages_among(const std::vector<Backend>& wanted) const {
  std::vector<Backend> found = wanted;
  std::erase_if(found, [&](Backend backend) { return !speaks(backend); });
  return found.empty() ? languages : found;
}

std::vector<fs::path> reading_files(const Lesson& lesson) {
  const fs::path folder = lesson.text_file.parent_path();
  const std::string text = read_text(lesson.text_file);
  std::vector<fs::path> files{lesson.text_file};
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file() && entry.path() != lesson.text_file &&
        is_for_learners(entry.path().lexically_relative(folder), text))
      files.push_back(entry.path());
  }
  std::sort(files.begin() + 1, files.end());
  return files;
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
    find_languages(lesson);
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
