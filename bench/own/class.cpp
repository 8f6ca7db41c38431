// Makes up a class for timing `lockstep grade`: lockstep-bench-class FOLDER STUDENTS. It answers
// lessons 1 to 6, a quarter of the time with a known mistake, and no two files are the same.

#include <fmt/core.h>

#include "check/mistakes.hpp"
#include "support/errors.hpp"

namespace lockstep::bench {
namespace {

constexpr std::size_t kLessons = 6;

void write_answer(const Lesson& lesson, Backend backend, int student, Random& random,
                  const fs::path& folder) {
  const std::vector<Mistake> mistakes = listed_mistakes(lesson, backend);
  const Mistake made =
      random.bits() % 4 == 0 ? mistakes.at(random.bits() % mistakes.size()) : Mistake{};
  for (const fs::path& solution : exercise_files(lesson.solutions, {backend})) {
    const fs::path name = solution.filename();
    std::string text = made.files.contains(name) ? made.files.at(name) : read_text(solution);
    // Code rather than a comment, which a compiler's cache might see through.
    if (name.extension() != ".toml")
      text += fmt::format("\nstruct Student{} {{ int id; }};\n", student);
    write_atomically(folder / name, text);
  }
}

void write_class(const fs::path& folder, int students) {
  if (fs::exists(folder))
    throw InputError(fmt::format("{} exists. Name a new folder.", folder.string()));
  const Catalogue catalogue;
  Random random(1);
  for (int student = 1; student <= students; ++student) {
    for (const Lesson& lesson : std::span(catalogue.lessons()).first(kLessons)) {
      const fs::path theirs =
          folder / fmt::format("Student {:03}", student) / "workspace" / lesson.folder;
      fs::create_directories(theirs);
      for (const Backend backend : kBackends)
        write_answer(lesson, backend, student, random, theirs);
    }
  }
}

}  // namespace
}  // namespace lockstep::bench

int main(int argc, char** argv) try {
  if (argc != 3) throw lockstep::InputError("give a new folder, and the number of students.");
  lockstep::bench::write_class(argv[1], std::stoi(argv[2]));
} catch (const std::exception& error) {
  std::fprintf(stderr, "lockstep-bench-class: %s\n", error.what());
  return 2;
}
