#include <fmt/core.h>
#include <unistd.h>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "cli/numbers.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/text.hpp"

namespace lockstep::cli {
namespace {

void add_launch_options(CLI::App& app, LaunchWords& launch) {
  app.add_option("--groups", launch.groups, "How many groups")->type_name("X[,Y[,Z]]");
  app.add_option("--group-size", launch.group_size, "Threads in each group")
      ->type_name("X[,Y[,Z]]");
  app.add_option("--kernel", launch.kernel, "Which kernel, if the file has several")
      ->type_name("NAME");
  app.add_option("--subgroup-size", launch.subgroup_size, "On the emulator (32)")
      ->check(CLI::IsMember({"8", "32", "64"}));
  const auto repeated = [&](const char* name, std::vector<std::string>& values, const char* type,
                            const char* help) {
    app.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
  };
  repeated("-D", launch.defines, "NAME=VALUE", "Define a macro");
  repeated("--constant", launch.constants, "ID=TYPE=VALUE", "Set a GLSL specialisation constant");
  repeated("--arg", launch.arguments, "SPEC",
           "The next argument: f32[1000], f32[1000]:iota|zeros|ones|random, @data.npy, u32=1000, "
           "{f32=1,i32=2} or shared[1024]");
}

class CommandLine {
 public:
  explicit CommandLine(Handler* bench) {
    app_.set_version_flag("--version", "lockstep " LOCKSTEP_VERSION);
    app_.require_subcommand(0, 1)->fallthrough();
    app_.footer("With no command, lockstep shows your lesson and checks it each time you save.");
    add_shared_options();
    add_learner_commands();
    add_check(command("check", "Check your kernels for some lessons", run_check));
    add_kernel_command(command("inspect", "Find faults and slow lines in any kernel", run_inspect),
                       true);
    add_kernel_command(command("run", "Run any kernel on a device", run_run), false);

    CLI::App& timing = command("bench", "Time kernels beside CPU code", bench);
    timing.add_option("lesson", options_.lessons, "Numbers or names; all by default");
    add_number(timing, "--size", options_.size, "Elements, in place of each lesson's own size");

    command("devices", "List the devices and their limits", run_devices);
    command("doctor", "Try each backend, and say how to mend what is missing", run_doctor);
    command("pack", "Pack check and bench for a machine with a GPU", run_pack)
        .add_option("archive", options_.file, "The .tar.gz file to write");
    CLI::App& verify = command("verify", "For authors: prove that lessons are sound", run_verify);
    verify.add_option("lesson", options_.lessons, "Numbers or names; all by default");
    verify.add_flag("--verbose", options_.verbose, "Show what a learner is told for each mistake");
    add_number(verify, "--seed", options_.seed, "Repeat the inputs of an earlier run");
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& help) {
      return app_.exit(help);
    } catch (const CLI::ParseError& error) {
      throw InputError(explain(error));
    }
    for (const std::string& name : backend_names_) add_backend(name);
    if (app_.get_subcommands().empty()) return run_course(options_);
    if (Handler* handler = handlers_.at(app_.get_subcommands().front())) return handler(options_);

    const std::string program = installation_root() / "bin" / "lockstep-bench";
    ::execv(program.c_str(), argv);
    throw Unavailable("the benchmark program is not built. Run ./lockstep bench in the checkout.");
  }

 private:
  CLI::App& command(const char* name, const char* help, Handler* handler) {
    CLI::App* added = app_.add_subcommand(name, help);
    added->footer("`lockstep --help` lists the options that all commands share.");
    handlers_[added] = handler;
    return *added;
  }

  /// CLI11 reads "-1" and "010" as C does, which is not what anyone means.
  template <class Target>
  static void add_number(CLI::App& app, const std::string& name, Target& target, const char* help) {
    const auto store = [&target, name](const std::string& text) {
      target = parse_number<std::uint64_t>(text, name);
    };
    app.add_option_function<std::string>(name, store, help)->type_name("N");
  }

  void add_shared_options() {
    app_.add_option("--backend", backend_names_, "opencl, cuda or vulkan; may be repeated")
        ->type_name("NAME")
        ->allow_extra_args(false)
        ->delimiter(',');
    app_.add_option("--device", options_.device.selector,
                    "An id, gpu, cpu, emulator or part of a name");
    app_.add_option("--workspace", options_.workspace, "Where your files are")->type_name("DIR");
    app_.add_option("--course", options_.course, "Another built course")->type_name("DIR");
    app_.add_option("--timeout", options_.device.timeout_seconds, "Stop a kernel after this (20)")
        ->type_name("SECONDS")
        ->check(CLI::Range(0.001, 86400.0).description(""));
    app_.add_flag("--validate", options_.device.validate, "Run Vulkan under its validation layer");
    app_.add_flag("--json", options_.json, "Print JSON and nothing else");
    app_.add_flag("--yes")->description("Let ./lockstep install missing packages without asking");
  }

  void add_learner_commands() {
    command("list", "List the lessons and your progress", run_list);
    const auto on_lesson = [&](const char* name, const char* help, Handler* handler) {
      return command(name, help, handler)
          .add_option("lesson", options_.lessons, "A number or a name")
          ->expected(0, 1);
    };
    on_lesson("show", "Show a lesson's text", run_show);
    on_lesson("hint", "Show one more hint", run_hint);
    on_lesson("solution", "Show a lesson's solution", run_solution);
    on_lesson("reset", "Put a lesson's starters back, keeping a backup", run_reset);
    command("init", "Make a workspace, or add what it lacks", run_init)
        .add_option("folder", options_.workspace, "Where");
  }

  void add_check(CLI::App& check) {
    CLI::Option* named =
        check.add_option("lesson", options_.lessons, "Numbers or names; yours by default");
    check.add_flag("--all", options_.all, "Check every lesson")->excludes(named);
    CLI::Option* solutions =
        check.add_flag("--solutions", options_.solutions, "Check the solutions");
    check.add_flag("--tuned", options_.tuned, "Check their tuned versions")->needs(solutions);
    check.add_flag("--advice", options_.advice, "Show the inspector's counts and advice on speed");
    check.add_option("--picture", options_.picture, "Your own PNG or JPEG, for lessons on images")
        ->type_name("FILE");
    add_number(check, "--seed", options_.seed, "Repeat the inputs of an earlier run");
  }

  void add_kernel_command(CLI::App& app, bool inspects) {
    app.add_option("file", options_.file, "A .cl, .cu or .comp file")->required();
    add_launch_options(app, options_.launch);
    app.add_option("--save", options_.saves, "Write a buffer to a NumPy file afterwards")
        ->type_name("INDEX=FILE")
        ->allow_extra_args(false);
    add_number(app, "--seed", options_.seed, "For :random buffers (0)");

    if (!inspects) return;
    app.add_option("--html", options_.html, "Write the annotated source")->type_name("FILE");
    add_number(app, "--max-steps", options_.device.max_steps,
               "Loop iterations after which a group counts as hung (50000000)");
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
    names.reserve(handlers_.size());
    for (const auto& [each, handler] : handlers_) names.push_back(each->get_name());
    const std::string guess = closest(lowercase(strays[0]), names);
    return fmt::format("there is no command \"{}\".{} `lockstep --help` lists them.", strays[0],
                       guess.empty() ? "" : fmt::format(" Did you mean {}?", guess));
  }

  CLI::App app_{"A course in GPU computing, in OpenCL, CUDA and Vulkan.", "lockstep"};
  Options options_;
  std::vector<std::string> backend_names_;
  std::map<const CLI::App*, Handler*> handlers_;
};

}  // namespace

LaunchWords parse_launch_comment(const std::string& words) {
  LaunchWords launch;
  CLI::App app;
  app.set_help_flag();
  add_launch_options(app, launch);
  try {
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    throw InputError(
        fmt::format("in the `// launch:` comment: {}. It takes --groups, --group-size, "
                    "--subgroup-size, --kernel, -D, --constant and --arg.",
                    error.what()));
  }
  return launch;
}

int main(int argc, char** argv, Handler* bench) {
  const auto report = [](const std::exception& error, ExitCode code) {
    tell(fmt::format("lockstep: {}", error.what()));
    return code;
  };
  try {
    return CommandLine(bench).run(argc, argv);
  } catch (const InputError& error) {
    return report(error, kBadUsage);
  } catch (const KernelError& error) {
    return report(error, kKernelFailed);
  } catch (const std::exception& error) {
    return report(error, kMachineFault);
  }
}

}  // namespace lockstep::cli
