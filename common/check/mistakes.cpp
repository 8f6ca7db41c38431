#include "check/mistakes.hpp"

#include <fmt/core.h>

#include "course/toml_table.hpp"
#include "support/text.hpp"

namespace lockstep {

std::vector<Mistake> listed_mistakes(const Lesson& lesson, Backend backend) {
  const toml::table document = read_authored_toml(lesson.mistakes_file);
  const TomlTable table(document, lesson.mistakes_file, {"mistake"});
  std::vector<Mistake> mistakes;
  for (const TomlTable& entry : table.tables("mistake", {"name", "expect", "says", "edits"})) {
    Mistake mistake{
        .name = entry.text("name"), .expected = entry.text("expect"), .says = entry.text("says")};
    if (mistake.expected != "goal" && !finding_kind_named(mistake.expected)) {
      entry.refuse("expect",
                   fmt::format(R"(the mistake "{}" needs `expect`: a kind of finding, or "goal".)",
                               mistake.name));
    }
    for (const TomlTable& edit : entry.tables("edits", {"file", "find", "replace"})) {
      const fs::path file = replace_all(edit.text("file"), ".*", words(backend).extension);
      if (backend_of_file(file.filename().string()).value_or(backend) != backend) continue;
      if (!mistake.files.contains(file)) mistake.files[file] = read_text(lesson.solutions / file);
      std::string& text = mistake.files[file];
      const std::string old = edit.text("find");
      if (old.empty() || !contains(text, old)) {
        edit.refuse("find", fmt::format("the mistake \"{}\" looks for `{}`, which is not in {}.",
                                        mistake.name, old, file.string()));
      }
      text = replace_all(text, old, edit.text("replace"));
    }
    if (!mistake.files.empty()) mistakes.push_back(std::move(mistake));
  }
  return mistakes;
}

}  // namespace lockstep
