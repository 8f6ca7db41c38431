#pragma once

// Only this folder includes CLI11, which is slow to compile.

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "support/numbers.hpp"

namespace lockstep::cli {

/// The commands and their options. Each file in this folder adds one family.
class Grammar {
 public:
  using Action = std::function<ExitCode(const Options&)>;

  /// Adds a command, listed in the help under the current `heading`.
  CLI::App& command(const char* name, const char* help, Action action) {
    CLI::App* added = app.add_subcommand(name, help)->group(heading);
    added->footer("`lockstep --help` lists the options that all commands share.");
    actions[added] = std::move(action);
    return *added;
  }

  /// The same for a command with options of its own, which `own` will hold.
  template <class Own>
  CLI::App& command(const char* name, const char* help, const std::shared_ptr<Own>& own,
                    ExitCode (*run)(const Options&, const Own&)) {
    return command(name, help, [own, run](const Options& shared) { return run(shared, *own); });
  }

  CLI::App app{"A course in GPU computing, in OpenCL, CUDA and Vulkan.", "lockstep"};
  Options options;
  std::string heading;
  /// How many words of the command line follow `--`.
  std::size_t words_after_dashes = 0;
  std::map<const CLI::App*, Action> actions;
};

/// CLI11 reads "-1" and "010" as C does, which is not what anyone means.
template <class Target>
CLI::Option* add_number(CLI::App& app, const std::string& name, Target& target, const char* help) {
  const auto store = [&target, name](const std::string& text) {
    target = parse_number<std::uint64_t>(text, name);
  };
  return app.add_option_function<std::string>(name, store, help)->type_name("N");
}

void add_learner_commands(Grammar& grammar);
void add_demo_command(Grammar& grammar);
void add_completion_command(Grammar& grammar);
void add_kernel_commands(Grammar& grammar);
void add_benchmark_commands(Grammar& grammar, const Grammar::Action& bench);
void add_grading_commands(Grammar& grammar);
void add_author_commands(Grammar& grammar);

}  // namespace lockstep::cli
