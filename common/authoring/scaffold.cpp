#include "authoring/scaffold.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

constexpr int kLastLessonNumber = 99;
constexpr std::size_t kMostNameLetters = 60;

/// The name becomes a folder, a C++ namespace and a word on the command line.
std::string plain_lesson_name(std::string_view typed) {
  std::string name = replace_all(replace_all(lowercase(trim(typed)), " ", "-"), "_", "-");
  const bool is_plain =
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string::npos;
  if (name.empty() || name.size() > kMostNameLetters || !is_plain || name[0] < 'a' ||
      name.ends_with('-') || contains(name, "--")) {
    throw InputError(
        fmt::format("\"{}\" cannot name a lesson. Use up to {} unaccented letters, digits and "
                    "single hyphens, and start with a letter, as in "
                    "edge-detection. The number is added for you, and the title in lesson.toml may "
                    "be anything.",
                    typed, kMostNameLetters));
  }
  return name;
}

int next_lesson_number(const fs::path& lessons, const std::string& name) {
  int last = 0;
  for (const fs::path& entry : sorted_entries(lessons)) {
    const std::string folder = entry.filename();
    if (folder.substr(folder.find('-') + 1) == name) {
      throw InputError(fmt::format("{} exists already. Choose another name.", display_path(entry)));
    }
    int number = 0;
    std::from_chars(folder.data(), folder.data() + folder.size(), number);
    last = std::max(last, number);
  }
  if (last >= kLastLessonNumber)
    throw InputError(
        fmt::format("lessons are numbered up to {}. Start another course.", kLastLessonNumber));
  return last + 1;
}

}  // namespace

Scaffold scaffold_lesson(const fs::path& course, std::string_view name) {
  const std::string plain = plain_lesson_name(name);
  Scaffold made{fmt::format("{:02}-{}", next_lesson_number(course / "lessons", plain), plain)};

  const fs::path pattern = share_folder() / "template";
  std::map<fs::path, fs::path> sources{
      {course / "tests/mistakes" / (made.folder + ".toml"), pattern / "mistakes.toml"}};
  for (const char* part : {"lessons", "kernels", "solutions"}) {
    for (const fs::path& file : sorted_entries(pattern / part)) {
      sources[course / part / made.folder /
              (file.extension() == ".in" ? file.stem() : file.filename())] = file;
    }
  }
  const fs::path project = course / "CMakeLists.txt";
  if (!fs::exists(project)) {
    sources[project] = pattern / "CMakeLists.txt.in";
  } else if (!contains(read_text(project), "lockstep_add_course")) {
    throw InputError(fmt::format(
        "{} belongs to another project. Give --in the folder of a course, or a new one.",
        display_path(project)));
  }
  for (const auto& [file, source] : sources) {
    if (fs::exists(file))
      throw InputError(
          fmt::format("{} exists already. Move it, or choose another name.", display_path(file)));
  }

  const std::map<std::string, std::string> values{
      {"@FOLDER@", made.folder},
      {"@NAME@", plain},
      {"@TITLE@", capitalised(replace_all(plain, "-", " "))},
      // The suffix keeps names such as "float" or "switch" from being keywords.
      {"@NAMESPACE@", replace_all(plain, "-", "_") + "_lesson"}};
  for (const auto& [file, source] : sources) {
    std::string text = read_text(source);
    for (const auto& [placeholder, value] : values) text = replace_all(text, placeholder, value);
    fs::create_directories(fs::absolute(file).parent_path());
    write_atomically(file, text);
    made.files.push_back(file);
  }
  return made;
}

}  // namespace lockstep
