#include <fmt/core.h>
#include <unistd.h>

#include <sstream>

#include "cli/context.hpp"
#include "cli/grammar/grammar.hpp"
#include "cli/heartbeat.hpp"
#include "report/layout.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/text.hpp"

namespace lockstep::cli {
namespace {

constexpr std::array<std::string_view, 11> kCommandsWithoutJson{
    "show", "hint",       "solution", "reset",   "init",  "completion",
    "pack", "autograder", "new",      "handout", "verify"};

/// These know how far they have come, and say so themselves.
constexpr std::array<std::string_view, 5> kCommandsWithOwnProgress{"bench", "tune", "demo", "grade",
                                                                   "self-test"};
/// These may run a user's program, which writes straight to the terminal.
constexpr std::array<std::string_view, 3> kCommandsThatShareTheTerminal{"run", "inspect",
                                                                        "profile"};

ExitCode hand_over_to_bench(char** argv) {
  const std::string program = installation_root() / "bin" / "lockstep-bench";
  ::execv(program.c_str(), argv);
  throw Unavailable("the benchmark program is not built. Run ./lockstep bench in the checkout.");
}

class CommandLine {
 public:
  explicit CommandLine(const Grammar::Action& bench) {
    app_.set_version_flag("--version", "lockstep " LOCKSTEP_VERSION);
    app_.require_subcommand(0, 1)->fallthrough();
    app_.footer(
        "With no command, lockstep shows your lesson and checks it each time you save.\n"
        "`lockstep 13` does that from lesson 13.");
    add_shared_options();
    grammar_.heading = "Learning";
    add_learner_commands(grammar_);
    add_demo_command(grammar_);
    add_completion_command(grammar_);
    grammar_.heading = "Your own code";
    add_kernel_commands(grammar_);
    grammar_.heading = "Your hardware";
    add_benchmark_commands(grammar_, bench);
    grammar_.heading = "Teaching";
    add_grading_commands(grammar_);
    add_author_commands(grammar_);
    for (const char* name : {"check", "inspect", "run"}) {
      app_.get_subcommand(name)
          ->add_option("--format", format_name_, "Print only the findings, as lines or sarif")
          ->type_name("FORM")
          ->transform(CLI::IsMember({"lines", "sarif"}, CLI::ignore_case).description(""));
    }
  }

  int run(int argc, char** argv) {
    char** const end = argv + argc;
    char** const dashes = std::find(argv, end, std::string_view("--"));
    grammar_.words_after_dashes = dashes == end ? 0 : end - dashes - 1;
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& help) {
      std::ostringstream text;
      const int code = app_.exit(help, text);
      print(folded(text.str(), Style::of(STDOUT_FILENO)));
      return code;
    } catch (const CLI::ParseError& error) {
      if (!take_lesson(error)) throw InputError(explain(error));
    }
    if (!format_name_.empty()) choose_format();
    for (const std::string& name : backend_names_) add_backend(name);
    for (std::string& card : options_.cards) card = lasting_name_of(card);
    if (!options_.cards.empty()) options_.device.card = options_.cards.front();
    if (app_.get_subcommands().empty()) return run_watch(options_);
    const std::string& name = app_.get_subcommands().front()->get_name();
    if (options_.json && std::ranges::count(kCommandsWithoutJson, name) > 0) {
      throw InputError(fmt::format("{} has no JSON form. Leave out --json.", name));
    }
    const std::unique_ptr<Heartbeat> heartbeat = heartbeat_for(name);
    return grammar_.actions.at(app_.get_subcommands().front())(options_);
  }

 private:
  void add_shared_options() {
    app_.add_option("--backend", backend_names_, "opencl, cuda or vulkan; may be repeated")
        ->type_name("NAME")
        ->allow_extra_args(false)
        ->delimiter(',');
    app_.add_option("--device", options_.device.selector,
                    "An id, gpu, cpu, emulator or part of a name");
    app_.add_option("--gpu", options_.cards,
                    "A card to estimate for: a name from `gpus`, or a file")
        ->type_name("CARD")
        ->allow_extra_args(false);
    app_.add_option("--workspace", options_.workspace, "Where your files are")->type_name("DIR");
    app_.add_option("--course", options_.course, "Another built course")->type_name("DIR");
    app_.add_option("--timeout", options_.device.timeout_seconds, "Stop a kernel after this (20)")
        ->type_name("SECONDS")
        ->check(CLI::Range(0.001, 86400.0).description(""));
    app_.add_flag("--validate", options_.device.validate, "Run Vulkan under its validation layer");
    app_.add_flag("--json", options_.json, "Print JSON and nothing else");
    app_.add_flag("--yes")->description("Let ./lockstep install missing packages without asking");
  }

  void choose_format() {
    if (options_.json) throw InputError("--format and --json each fill the output. Leave out one.");
    options_.format = format_name_ == "sarif" ? FindingsFormat::sarif : FindingsFormat::lines;
    options_.json = true;
  }

  void add_backend(const std::string& name) {
    const std::optional<Backend> backend = backend_named(name);
    if (!backend) {
      throw InputError(
          fmt::format("there is no backend \"{}\". Choose opencl, cuda or vulkan.", name));
    }
    std::vector<Backend>& chosen = options_.backends;
    if (std::find(chosen.begin(), chosen.end(), *backend) == chosen.end())
      chosen.push_back(*backend);
  }

  [[nodiscard]] std::unique_ptr<Heartbeat> heartbeat_for(const std::string& command) const {
    // Whoever reads JSON from a pipe may be reading standard error with it.
    const bool is_unwatched = options_.json && ::isatty(STDERR_FILENO) == 0;
    if (is_unwatched || options_.full || std::ranges::count(kCommandsWithOwnProgress, command) > 0)
      return nullptr;
    return std::make_unique<Heartbeat>(
        fmt::format("lockstep {} is still at work", command),
        std::ranges::count(kCommandsThatShareTheTerminal, command) == 0);
  }

  /// Whether the only fault is a word that names a lesson, as in `lockstep 13`.
  bool take_lesson(const CLI::ParseError& error) {
    const std::vector<std::string> strays = app_.remaining();
    if (dynamic_cast<const CLI::ExtrasError*>(&error) == nullptr ||
        !app_.get_subcommands().empty() || strays.size() != 1 || strays[0].starts_with('-'))
      return false;
    const Context context(options_);
    try {
      options_.lessons = {context.catalogue.find(strays[0]).folder};
    } catch (const InputError&) {
      // It is explained as a command if it is nearly one.
      if (nearest_command(strays[0]).empty() && is_like_a_lesson(strays[0], context.catalogue))
        throw;
    }
    return !options_.lessons.empty();
  }

  static bool is_like_a_lesson(const std::string& word, const Catalogue& catalogue) {
    std::vector<std::string> names;
    names.reserve(catalogue.lessons().size());
    for (const Lesson& lesson : catalogue.lessons()) names.push_back(lesson.name);
    return word.find_first_of("0123456789") == 0 || !closest(lowercase(word), names).empty();
  }

  [[nodiscard]] std::string nearest_command(const std::string& word) const {
    std::vector<std::string> names;
    names.reserve(grammar_.actions.size());
    for (const auto& [each, handler] : grammar_.actions) names.push_back(each->get_name());
    return closest(lowercase(word), names);
  }

  std::string explain(const CLI::ParseError& error) {
    const std::vector<std::string> strays = app_.remaining();
    if (!app_.get_subcommands().empty()) {
      return fmt::format("{}. `lockstep {} --help` shows how to use it.", error.what(),
                         app_.get_subcommands().front()->get_name());
    }
    if (strays.empty() || strays[0].starts_with('-')) {
      return fmt::format("{}. `lockstep --help` lists the options.", error.what());
    }
    if (strays.size() > 1 && strays[0].find_first_of("0123456789") == 0) {
      return fmt::format(
          "the loop takes one lesson, and has no use for \"{}\". `lockstep check` "
          "takes several, and more options.",
          strays[1]);
    }
    const std::string guess = nearest_command(strays[0]);
    return fmt::format("there is no command \"{}\".{} `lockstep --help` lists them.", strays[0],
                       guess.empty() ? "" : fmt::format(" Did you mean {}?", guess));
  }

  Grammar grammar_;
  CLI::App& app_ = grammar_.app;
  Options& options_ = grammar_.options;
  std::vector<std::string> backend_names_;
  std::string format_name_;
};

}  // namespace

int main(int argc, char** argv, Handler* bench) {
  const auto report = [](const std::exception& error, ExitCode code) {
    tell(fmt::format("lockstep: {}", error.what()));
    return code;
  };
  try {
    const auto run_bench = [&](const Options& options) {
      return bench != nullptr ? bench(options) : hand_over_to_bench(argv);
    };
    return CommandLine(run_bench).run(argc, argv);
  } catch (const InputError& error) {
    return report(error, kBadUsage);
  } catch (const KernelError& error) {
    return report(error, kKernelFailed);
  } catch (const std::exception& error) {
    return report(error, kMachineFault);
  }
}

}  // namespace lockstep::cli
