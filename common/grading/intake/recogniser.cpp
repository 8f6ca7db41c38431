#include "grading/intake/recogniser.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grading/intake/encoding.hpp"
#include "support/text.hpp"

namespace lockstep::grading {
namespace {

using Starters = std::vector<const Starter*>;

std::set<std::string> vocabulary_of(const std::string& text) {
  const std::vector<std::string> all = plain_words(text);
  return {all.begin(), all.end()};
}

/// Where a run of whole words spells `name`, so that "dotProduct (1)" has dot_product.
std::optional<std::size_t> position_of(const std::vector<std::string>& words,
                                       std::string_view name) {
  const std::string wanted = squeezed(name);
  for (std::size_t first = 0; first < words.size(); ++first) {
    std::string run;
    for (std::size_t i = first; i < words.size() && run.size() < wanted.size(); ++i)
      run += words[i];
    if (run == wanted) return first;
  }
  return std::nullopt;
}

/// The extension that the file should have had: ".cu" for copy.cu.txt, or for CUDA in copy.cpp.
std::string proper_extension(const SourceFile& file) {
  const std::string name = file.path.filename();
  std::vector<std::string> endings =
      plain_words(name.substr(std::min(name.find('.'), name.size())));
  std::ranges::reverse(endings);
  for (const std::string& ending : endings) {
    if (contains(" cu cl comp toml ", fmt::format(" {} ", ending))) return '.' + ending;
  }
  if (contains(file.text, "__global__")) return ".cu";
  // A host program may have its kernel in a string.
  for (const char* header : {"<CL/", "<vulkan/", "<boost/compute", "<clblast"}) {
    if (contains(file.text, header)) return ".cpp";
  }
  if (contains(file.text, "#version") && contains(file.text, "local_size")) return ".comp";
  if (contains(file.text, "kernel void")) return ".cl";
  return std::ranges::count(endings, "cpp") > 0 ? ".cpp" : "";
}

/// The starters whose name the file's has first and at greatest length: sum_decay-1.cu is not
/// sum.cu, and "saxpy - Copy.cu" is not copy.cu.
Starters by_name(const SourceFile& file, const Starters& starters) {
  std::vector<std::string> words = plain_words(file.path.stem().string());
  if (words.size() > 2 && words[0] == "copy" && words[1] == "of")
    words.erase(words.begin(), words.begin() + 2);
  std::map<std::pair<std::size_t, std::ptrdiff_t>, Starters> ranked;
  for (const Starter* starter : starters) {
    const std::string stem = fs::path(starter->name).stem();
    if (const std::optional<std::size_t> position = position_of(words, stem))
      ranked[{*position, -std::ssize(stem)}].push_back(starter);
  }
  return ranked.empty() ? Starters{} : ranked.begin()->second;
}

std::string without_spaces(std::string_view text) {
  std::string result(text);
  std::erase_if(result, [](unsigned char letter) { return std::isspace(letter) != 0; });
  return result;
}

/// The starters whose kernel the file defines, whatever it is called.
Starters by_kernel(const SourceFile& file, Starters starters) {
  const std::string code = without_spaces(file.text);
  std::erase_if(starters, [&](const Starter* starter) {
    const std::string head = fmt::format("void{}(", fs::path(starter->name).stem().string());
    return !contains(code, "__global__" + head) && !contains(code, "kernel" + head);
  });
  return starters;
}

Starters of_lesson(Starters starters, const Lesson* lesson) {
  std::erase_if(starters, [&](const Starter* starter) { return starter->lesson != lesson; });
  return starters;
}

/// From 0, if they share no word, to 1.
double overlap(const std::set<std::string>& a, const std::set<std::string>& b) {
  const auto shared = static_cast<double>(
      std::ranges::count_if(a, [&](const std::string& word) { return b.contains(word); }));
  return shared / std::max(1.0, static_cast<double>(a.size() + b.size()) - shared);
}

}  // namespace

bool is_same_code(std::string_view a, std::string_view b) {
  return without_spaces(a) == without_spaces(b);
}

Recogniser::Recogniser(const Catalogue& course, std::vector<const Lesson*> graded)
    : course_(course), graded_(std::move(graded)) {
  for (const Lesson& lesson : course.lessons()) {
    for (const fs::path& file : exercise_files(lesson.starters, lesson.languages)) {
      const std::string text = read_text(file);
      const fs::path solution = lesson.solutions / file.filename();
      starters_.push_back(
          {&lesson, file.filename(), text,
           vocabulary_of(text + (fs::exists(solution) ? read_text(solution) : ""))});
    }
  }
}

const Starter& Recogniser::starter(const Lesson& lesson, const fs::path& name) const {
  return *std::ranges::find_if(
      starters_, [&](const Starter& each) { return each.lesson == &lesson && each.name == name; });
}

/// By "04-reduction", "Reduction", "Lesson 4" or "04", but not by "Week 4".
const Lesson* Recogniser::lesson_named_in(const fs::path& path) const {
  const Lesson* named = nullptr;
  for (const fs::path& part : path) {
    const bool is_file = part == path.filename();
    const std::vector<std::string> words = plain_words(part.string());
    for (const Lesson& lesson : course_.lessons()) {
      bool is_named = !is_file && position_of(words, lesson.name).has_value();
      for (const std::string& number :
           {std::to_string(lesson.number), fmt::format("{:02}", lesson.number)}) {
        is_named |= words == std::vector{number} || position_of(words, "lesson" + number);
      }
      if (is_named) named = &lesson;
      if (lowercase(part.string()) == lesson.folder) {
        named = &lesson;
        break;
      }
    }
  }
  return named;
}

Starters Recogniser::of_same_kind(const SourceFile& file) const {
  const std::string extension = proper_extension(file);
  Starters starters;
  for (const Starter& starter : starters_) {
    if (fs::path(starter.name).extension() == extension) starters.push_back(&starter);
  }
  return starters;
}

/// Of starters with one name, the likely one has most words in common with the file.
std::vector<Likeness> Recogniser::by_vocabulary(const SourceFile& file,
                                                const Starters& starters) const {
  const std::set<std::string> words = vocabulary_of(file.text);
  const auto fit = [&](const Starter* starter) {
    // A file that was handed in is most probably for a lesson that was set.
    return std::pair(std::ranges::count(graded_, starter->lesson),
                     overlap(words, starter->vocabulary));
  };
  std::vector<Likeness> found;
  for (const Starter* starter : starters) {
    found.push_back({starter, std::ranges::none_of(starters, [&](const Starter* rival) {
                       return rival->name == starter->name && fit(rival) > fit(starter);
                     })});
  }
  return found;
}

std::vector<Likeness> Recogniser::identify(const SourceFile& file) const {
  const Starters same_kind = of_same_kind(file);
  const Lesson* named = lesson_named_in(file.path);
  const Starters at_home = of_lesson(same_kind, named);

  Starters found = by_name(file, same_kind);
  if (const Starters near = by_name(file, at_home); !near.empty()) found = near;
  for (const Starter* starter : by_kernel(file, same_kind)) {
    const bool has_rival_at_home =
        starter->lesson != named && std::ranges::count(at_home, starter->name, &Starter::name) > 0;
    if (!has_rival_at_home && std::ranges::count(found, starter) == 0) found.push_back(starter);
  }
  if (!found.empty()) return by_vocabulary(file, found);

  // A shader's kernel has no name, so one with a name of the student's own is known by its words.
  constexpr double kLeastOverlap = 0.25;
  const std::set<std::string> words = vocabulary_of(file.text);
  const auto fit = [&](const Starter* starter) { return overlap(words, starter->vocabulary); };
  Starters rest = at_home.empty() ? same_kind : at_home;
  std::erase_if(rest, [&](const Starter* starter) {
    const bool is_set =
        starter->lesson == named || std::ranges::count(graded_, starter->lesson) > 0;
    return !is_set || starter->name.ends_with(".toml") || fit(starter) < kLeastOverlap;
  });
  if (rest.empty()) return {};
  return {{*std::ranges::max_element(rest, {}, fit), false}};
}

}  // namespace lockstep::grading
