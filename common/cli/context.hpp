#pragma once

#include "check/checker.hpp"
#include "cli/options.hpp"
#include "report/style.hpp"
#include "workspace/workspace.hpp"

namespace lockstep::cli {

/// Writes to standard output at once.
void print(std::string_view text);
/// Writes a paragraph to standard error, which keeps it out of --json.
void tell(const std::string& message);

/// A card's name if it is built in, or else its file's whole path. Throws InputError.
std::string lasting_name_of(const std::string& card);

/// The folder that --course names, where nothing and "built-in" both mean Lockstep's own course.
fs::path course_named(const Options& options);

/// What the commands about lessons share: the course, the workspace and the terminal.
class Context {
 public:
  /// Without --course, the course is the one that the workspace remembers.
  explicit Context(const Options& given);
  /// For an instructor's commands, which a workspace that lies nearby must not sway.
  Context(const Options& given, const fs::path& course);

  /// Opens the workspace, and makes the default one if it is not there.
  const Workspace& workspace();
  /// The same, but also makes one that --workspace names.
  const Workspace& make_workspace();
  [[nodiscard]] bool has_workspace() const;
  /// Empty if there is no workspace yet.
  Progress progress();

  /// The lessons that were named; else all of them, or the current one.
  std::vector<const Lesson*> lessons(bool all_by_default);
  /// --backend, or else the languages that the learner follows.
  std::vector<Backend> followed();
  /// --backend, or else all three.
  [[nodiscard]] std::vector<Backend> backends() const;

  /// --gpu, or else the card that the learner has chosen, or else the one that verdicts are judged
  /// on.
  std::vector<std::string> cards();

  /// One checker for each language, running kernels in worker processes.
  Checker& checker(Backend backend);
  /// Checks the languages side by side, as far as the lesson is written in them.
  std::vector<Verdict> check(const Lesson& lesson, const std::vector<Backend>& languages,
                             const CheckRequest& request);

  const Options& options;
  const Catalogue catalogue;
  Style style;
  /// Where notices about the workspace go.
  ProgressFile::Notify notify = tell;

 private:
  fs::path workspace_folder_;
  std::optional<Workspace> workspace_;
  std::map<Backend, Checker> checkers_;
};

/// For CheckRequest::starts: names the case in the line of progress.
void note_case(const Lesson& lesson, Backend backend, const std::string& what);

/// `named` says that the user asked for these backends by name, so that a skip is a fault.
ExitCode exit_code_of(const std::vector<Verdict>& verdicts, bool named);

}  // namespace lockstep::cli
