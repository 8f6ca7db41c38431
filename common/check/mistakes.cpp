#include "check/mistakes.hpp"

#include <fmt/core.h>

#include "course/toml_file.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep {

std::vector<Mistake> listed_mistakes(const Lesson& lesson, Backend backend) {
  const toml::table table = read_toml(lesson.mistakes_file);
  std::vector<Mistake> mistakes;
  for (std::size_t i = 0; table["mistake"][i]; ++i) {
    const auto entry = table["mistake"][i];
    const auto text_of = [](const auto& node) { return node.value_or(std::string()); };
    Mistake mistake{.name = text_of(entry["name"]),
                    .expected = text_of(entry["expect"]),
                    .says = text_of(entry["says"])};
    const auto refuse = [&](const std::string& why) {
      return InputError(fmt::format("{}: the mistake \"{}\" {}.",
                                    display_path(lesson.mistakes_file), mistake.name, why));
    };
    if (mistake.expected != "goal" && !finding_kind_named(mistake.expected)) {
      throw refuse("needs `expect`: a kind of finding, or \"goal\"");
    }
    for (std::size_t k = 0; entry["edits"][k]; ++k) {
      const auto edit = entry["edits"][k];
      const fs::path file = replace_all(text_of(edit["file"]), ".*", words(backend).extension);
      if (backend_of_file(file.filename().string()).value_or(backend) != backend) continue;
      if (!mistake.files.contains(file)) mistake.files[file] = read_text(lesson.solutions / file);
      std::string& text = mistake.files[file];
      const std::string old = text_of(edit["find"]);
      if (old.empty() || !contains(text, old)) {
        throw refuse(fmt::format("looks for `{}`, which is not in {}", old, file.string()));
      }
      text = replace_all(text, old, text_of(edit["replace"]));
    }
    if (!mistake.files.empty()) mistakes.push_back(std::move(mistake));
  }
  return mistakes;
}

}  // namespace lockstep
