#include "workspace/languages.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace lockstep {
namespace {

std::string titles_of(const std::vector<Backend>& backends, std::string_view between) {
  std::vector<std::string> titles;
  titles.reserve(backends.size());
  for (const Backend backend : backends) titles.emplace_back(words(backend).title);
  return join(titles, between);
}

}  // namespace

bool is_optional(const Lesson& lesson, const Catalogue& course,
                 const std::vector<Backend>& followed) {
  const auto has_one = [&](const Lesson& each) {
    return std::ranges::any_of(followed, [&](Backend backend) { return each.speaks(backend); });
  };
  return !has_one(lesson) && std::ranges::any_of(course.lessons(), has_one);
}

std::vector<Backend> languages_begun(const Lesson& lesson, const Workspace& workspace) {
  const auto is_untouched = [&](const fs::path& starter) {
    const fs::path copy = workspace.folder_of(lesson) / starter.filename();
    std::error_code absent;
    if (!fs::is_regular_file(copy, absent)) return true;
    return fs::file_size(copy, absent) == fs::file_size(starter) &&
           read_bytes(copy, kMaxTextBytes) == read_bytes(starter, kMaxTextBytes);
  };
  std::vector<Backend> begun = lesson.languages;
  std::erase_if(begun, [&](Backend backend) {
    return std::ranges::all_of(exercise_files(lesson.starters, {backend}), is_untouched);
  });
  return begun;
}

std::string about_languages(const Lesson& lesson, const Catalogue& course,
                            const std::vector<Backend>& followed) {
  std::vector<Backend> lacking = followed;
  std::erase_if(lacking, [&](Backend backend) {
    const auto speaks_it = [&](const Lesson& each) { return each.speaks(backend); };
    return speaks_it(lesson) || std::ranges::none_of(course.lessons(), speaks_it);
  });
  if (lacking.empty()) return {};
  const std::string fact =
      fmt::format("{} is not written in {}", lesson.folder, titles_of(lacking, " or "));
  if (is_optional(lesson, course, followed)) {
    return fmt::format("{}, so it does not count against you. You may try it in {}.", fact,
                       titles_of(lesson.languages, " or "));
  }
  return fmt::format("{}, so it is done once it passes in {}.", fact,
                     titles_of(lesson.languages_among(followed), " and "));
}

}  // namespace lockstep
