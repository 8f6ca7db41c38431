#include "authoring/handout.hpp"

#include <fmt/core.h>

#include <sstream>

#include "course/toml_file.hpp"
#include "support/errors.hpp"

namespace lockstep {
namespace {

bool is_last_of_a_step(const Hint& hint, const Lesson& lesson) {
  for (std::size_t step = 1; step <= lesson.steps.size(); ++step) {
    const std::vector<const Hint*> hints = hints_for(lesson, step);
    if (!hints.empty() && hints.back() == &hint) return true;
  }
  return false;
}

std::string without_last_hints(const Lesson& lesson) {
  toml::table table = read_toml(lesson.text_file.parent_path() / "lesson.toml");
  toml::array* hints = table["hint"].as_array();
  for (std::ptrdiff_t i = std::ssize(lesson.hints); i-- > 0;) {
    if (is_last_of_a_step(lesson.hints[i], lesson)) hints->erase(hints->begin() + i);
  }
  std::ostringstream text;
  text << table << '\n';
  return text.str();
}

}  // namespace

void write_handout(const Catalogue& catalogue, const std::vector<const Lesson*>& lessons,
                   const fs::path& folder) {
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
    throw InputError(fmt::format(
        "{} is in use. Name a new or empty folder, so that nothing else is handed out with it.",
        display_path(folder)));
  }
  for (const Lesson* lesson : lessons) require_solutions(*lesson);

  fs::create_directories(folder / "kernels");
  for (const char* name : {"course.so", kCourseVersionFile})
    fs::copy_file(catalogue.folder() / name, folder / name);
  for (const Lesson* lesson : lessons) {
    // The host program stays out, since its CPU reference is much of the answer.
    const fs::path text = folder / "lessons" / lesson->folder;
    fs::create_directories(text);
    for (const fs::path& file : reading_files(*lesson)) {
      const fs::path copy = text / file.lexically_relative(lesson->text_file.parent_path());
      fs::create_directories(copy.parent_path());
      fs::copy_file(file, copy);
    }
    write_atomically(text / "lesson.toml", without_last_hints(*lesson));
    fs::copy(lesson->starters, folder / "kernels" / lesson->folder, fs::copy_options::recursive);
  }
}

}  // namespace lockstep
