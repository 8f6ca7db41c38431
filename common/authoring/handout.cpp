#include "authoring/handout.hpp"

#include <fmt/core.h>

#include <sstream>

#include "course/toml_file.hpp"
#include "support/errors.hpp"

namespace lockstep {
namespace {

std::string without_last_hint(const fs::path& description) {
  toml::table table = read_toml(description);
  if (toml::array* hints = table["hint"].as_array(); hints != nullptr && !hints->empty())
    hints->pop_back();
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
    write_atomically(text / "lesson.toml",
                     without_last_hint(lesson->text_file.parent_path() / "lesson.toml"));
    fs::copy(lesson->starters, folder / "kernels" / lesson->folder, fs::copy_options::recursive);
  }
}

}  // namespace lockstep
