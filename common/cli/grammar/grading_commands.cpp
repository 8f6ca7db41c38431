#include "cli/commands/grade.hpp"
#include "cli/grammar/grammar.hpp"

namespace lockstep::cli {
namespace {

void add_assignment(CLI::App& command, Options& options, GradeOptions& own) {
  command
      .add_option("--lessons", options.lessons, "Numbers, names or ranges like 1-6; all by default")
      ->type_name("L,...")
      ->allow_extra_args(false)
      ->delimiter(',');
  command.add_flag("--any-language", own.any_language,
                   "Count each lesson once, in its best language");
  command.add_flag("--partial", own.partial, "Give each step that passes its share of the points");
  add_number(command, "--seed", options.seed, "Repeat the inputs of an earlier run");
  add_number(command, "--memory", own.memory_mebibytes,
             "MiB that a student's code may take (2048)");
}

void add_reports(CLI::App& command, GradeOptions& own) {
  command.add_option("--csv", own.csv, "Write a spreadsheet")->type_name("FILE");
  command.add_option("--html", own.html, "Write an overview with feedback")->type_name("FILE");
  command.add_option("--junit", own.junit, "Write JUnit XML")->type_name("FILE");
  command.add_option("--feedback", own.feedback, "Write a page for each student")->type_name("DIR");
  CLI::Option* roll =
      command.add_option("--roll", own.roll, "The class's gradebook from Canvas or Moodle")
          ->type_name("FILE");
  command.add_option("--roll-column", own.roll_column, "The roll's column for the marks")
      ->type_name("NAME")
      ->needs(roll);
  command.add_option("--marks", own.marks, "Write the marks to import here (ROLL-marked.csv)")
      ->type_name("FILE")
      ->needs(roll);
}

void add_grade(CLI::App& grade, Options& options, GradeOptions& own) {
  grade.add_option("folder", own.folder, "A folder or a zip of submissions")->required();
  CLI::Option* single = grade.add_flag("--single", own.single, "The folder is one student's");
  add_assignment(grade, options, own);
  add_reports(grade, own);
  CLI::Option* gradescope =
      grade.add_option("--gradescope", own.gradescope, "Write Gradescope's results.json")
          ->type_name("FILE");
  grade.add_option("--shard", own.shard, "Grade one of N parts of the class, for merge")
      ->type_name("I/N")
      ->excludes(single, gradescope, grade.get_option("--roll"));
  add_number(grade, "-j,--jobs", own.jobs, "Students at a time; one for each core by default");
  grade.add_flag("--restart", own.restart, "Do not resume an unfinished run");
  CLI::Option* sandbox = grade.add_option("--sandbox", own.sandbox, "Insist on this one")
                             ->check(CLI::IsMember({"bubblewrap", "user"}));
  grade.add_flag("--no-sandbox", own.no_sandbox, "Run students' code with all of your rights")
      ->excludes(sandbox);
  grade.add_option("--allow", own.allowed, "Show the sandbox a folder of drivers or tools")
      ->type_name("DIR")
      ->allow_extra_args(false)
      ->check(CLI::ExistingPath.description(""));
}

}  // namespace

void add_grading_commands(Grammar& grammar) {
  const auto own = std::make_shared<GradeOptions>();
  add_grade(grammar.command("grade", "Grade a class", own, run_grade), grammar.options, *own);

  CLI::App& merge = grammar.command("merge", "Join the shards of a graded class", own, run_merge);
  merge.add_option("file", own->parts, "What `grade --json` printed for each shard")->required();
  add_reports(merge, *own);

  CLI::App& autograder =
      grammar.command("autograder", "Make an autograder for Gradescope", own, run_autograder);
  autograder.add_option("file", own->zip, "The zip to write (autograder.zip)");
  autograder.add_option("--package", own->package, "Lockstep's .deb")
      ->type_name("FILE")
      ->required();
  add_assignment(autograder, grammar.options, *own);
}

}  // namespace lockstep::cli
