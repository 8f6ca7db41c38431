#include "cli/context.hpp"
#include "cli/grammar/grammar.hpp"
#include "support/installation.hpp"
#include "support/text.hpp"

namespace lockstep::cli {
namespace {

using Candidates = std::vector<std::string>;

Candidates lesson_names(const std::string& course) {
  Candidates names;
  const Catalogue catalogue(course);
  for (const Lesson& lesson : catalogue.lessons()) names.push_back(lesson.name);
  return names;
}

/// What may follow `before`. Nothing leaves it to the shell, which offers files.
Candidates candidates_after(const Grammar& grammar, const std::vector<std::string>& before,
                            const std::string& begun) {
  std::vector<const CLI::App*> scopes{&grammar.app};
  std::string course;
  for (std::size_t i = 1; i < before.size(); ++i) {
    if (before[i - 1] == "--course") course = before[i];
    for (const auto& [command, action] : grammar.actions) {
      if (scopes.size() == 1 && command->get_name() == before[i]) scopes.push_back(command);
    }
  }
  if (before.back() == "--backend") return {"opencl", "cuda", "vulkan"};
  if (before.back() == "--device") return {"gpu", "cpu", "emulator"};
  if (before.back() == "--lessons") return lesson_names(course);

  Candidates found;
  for (const CLI::App* scope : scopes) {
    for (const CLI::Option* option : scope->get_options()) {
      for (const std::string& name : option->get_lnames()) {
        if ("--" + name == before.back() && option->get_expected_min() > 0) return {};
        found.push_back("--" + name);
      }
    }
  }
  if (begun.starts_with('-')) return found;
  if (scopes.size() > 1)
    return scopes.back()->get_option_no_throw("lesson") != nullptr ? lesson_names(course)
                                                                   : Candidates{};

  found.clear();
  for (const auto& [command, action] : grammar.actions) found.push_back(command->get_name());
  return found;
}

}  // namespace

void add_completion_command(Grammar& grammar) {
  const auto shell = std::make_shared<std::string>("bash");
  const auto run = [&grammar, shell](const Options& /*options*/) {
    // The scripts call this command back, with the line so far.
    const char* typed = std::getenv("LOCKSTEP_TYPED");
    if (typed == nullptr) {
      print(read_text(share_folder() / "completion" /
                      (*shell == "fish" ? "lockstep.fish" : "lockstep.bash")));
      return kPassed;
    }
    const std::string line = typed;
    const std::size_t cut = line.rfind(' ');
    if (cut == std::string::npos) return kPassed;
    const std::string begun = line.substr(cut + 1);
    std::vector<std::string> before = split(line.substr(0, cut), ' ');
    std::erase(before, "");
    for (const std::string& candidate :
         before.empty() ? Candidates{} : candidates_after(grammar, before, begun)) {
      if (candidate.starts_with(begun)) print(candidate + '\n');
    }
    return kPassed;
  };
  grammar.command("completion", "Print a script that completes commands in your shell", run)
      .add_option("shell", *shell, "bash, zsh or fish")
      ->check(CLI::IsMember({"bash", "zsh", "fish"}).description(""));
}

}  // namespace lockstep::cli
