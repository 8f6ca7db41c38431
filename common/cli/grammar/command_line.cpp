#include <fmt/core.h>
#include <unistd.h>

#include "cli/context.hpp"
#include "cli/grammar/grammar.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/text.hpp"

namespace lockstep::cli {
namespace {

constexpr std::array<std::string_view, 11> kCommandsWithoutJson{
    "show", "hint",       "solution", "reset",   "init",  "completion",
    "pack", "autograder", "new",      "handout", "verify"};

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
    app_.footer("With no command, lockstep shows your lesson and checks it each time you save.");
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
  }

  int run(int argc, char** argv) {
    char** const end = argv + argc;
    char** const dashes = std::find(argv, end, std::string_view("--"));
    grammar_.words_after_dashes = dashes == end ? 0 : end - dashes - 1;
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& help) {
      return app_.exit(help);
    } catch (const CLI::ParseError& error) {
      throw InputError(explain(error));
    }
    for (const std::string& name : backend_names_) add_backend(name);
    for (std::string& card : options_.cards) card = lasting_name_of(card);
    if (!options_.cards.empty()) options_.device.card = options_.cards.front();
    if (app_.get_subcommands().empty()) return run_watch(options_);
    const std::string& name = app_.get_subcommands().front()->get_name();
    if (options_.json && std::ranges::count(kCommandsWithoutJson, name) > 0) {
      throw InputError(fmt::format("{} has no JSON form. Leave out --json.", name));
    }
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

  std::string explain(const CLI::ParseError& error) {
    const std::vector<std::string> strays = app_.remaining();
    if (!app_.get_subcommands().empty()) {
      return fmt::format("{}. `lockstep {} --help` shows how to use it.", error.what(),
                         app_.get_subcommands().front()->get_name());
    }
    if (strays.empty() || strays[0].starts_with('-')) {
      return fmt::format("{}. `lockstep --help` lists the options.", error.what());
    }
    std::vector<std::string> names;
    names.reserve(grammar_.actions.size());
    for (const auto& [each, handler] : grammar_.actions) names.push_back(each->get_name());
    const std::string guess = closest(lowercase(strays[0]), names);
    return fmt::format("there is no command \"{}\".{} `lockstep --help` lists them.", strays[0],
                       guess.empty() ? "" : fmt::format(" Did you mean {}?", guess));
  }

  Grammar grammar_;
  CLI::App& app_ = grammar_.app;
  Options& options_ = grammar_.options;
  std::vector<std::string> backend_names_;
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
