#include "cli/commands/inspect.hpp"
#include "cli/commands/trace.hpp"
#include "cli/grammar/grammar.hpp"
#include "launch/program_file.hpp"
#include "support/errors.hpp"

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
  repeated("-I", launch.include_folders, "DIR", "Where headers are");
  repeated("--options", launch.options, "TEXT",
           "Options for the kernel's compiler, such as -cl-std=CL2.0 or --target-env=vulkan1.2");
  repeated("--constant", launch.constants, "ID=TYPE=VALUE", "Set a GLSL specialisation constant");
  repeated("--arg", launch.arguments, "SPEC",
           "The next argument: f32[1000], f16[64,100]:iota|zeros|ones|random, @data.npy, u32=1000, "
           "{f32=1,i32=2}, shared[1024] or sampler=linear,clamp");
}

CLI::App& add_kernel_command(Grammar& grammar, const char* name, const char* help,
                             ExitCode (*run)(const Options&, const ProgramWords&)) {
  const auto program = std::make_shared<ProgramWords>();
  CLI::App& app = grammar.command(name, help, program, run);
  Options& options = grammar.options;
  app.add_option("file", options.file,
                 "A .cl, .cu, .comp or .spv file, or a .cu program with a main()")
      ->required();
  app.add_option("sources", program->arguments, "A program's other source files");
  // `sources` takes these too. CLI11 reads on past -- only while a positional is still unfilled.
  app.add_option("arguments", "After --, the arguments of the program's main()");
  app.callback([program, &grammar, takes_commands = run != run_file] {
    std::vector<std::string>& words = program->arguments;
    // With no file before --, what follows is a command. A source file there is still the file.
    std::string& first = grammar.options.file;
    const bool is_source = is_source_name(first) || first.ends_with(".spv") ||
                           backend_of_extension(fs::path(first).extension().string());
    if (takes_commands && words.size() < grammar.words_after_dashes && !is_source) {
      words.insert(words.begin(), std::exchange(first, {}));
      return;
    }
    while (words.size() > grammar.words_after_dashes && is_source_name(words.front())) {
      program->sources.push_back(words.front());
      words.erase(words.begin());
    }
  });
  add_launch_options(app, options.launch);
  add_number(app, "--seed", options.seed, "For :random buffers (0)");

  return app;
}

void add_lesson_options(CLI::App& app, Options& options) {
  add_number(app, "--step", options.step,
             "Which step of a lesson; by default the first that fails");
  app.add_flag("--solutions", options.solutions, "Take the lesson's solution in place of yours");
}

void add_trace_command(Grammar& grammar) {
  const auto words = std::make_shared<TraceWords>();
  CLI::App& app =
      grammar.command("trace", "Show what the threads of one group did", words, trace_file);
  Options& options = grammar.options;
  app.add_option("file", options.file, "A .cl, .cu, .comp or .spv file, or a lesson")->required();
  app.add_option("--group", words->group, "Which group; by default the first with an error, or 0")
      ->type_name("X[,Y[,Z]]");
  app.add_option("--thread", words->thread, "Follow one thread of the group")
      ->type_name("X[,Y[,Z]]");
  add_number(app, "--barrier", words->barrier, "Show all of shared memory at this barrier");
  app.add_option("--html", options.html, "Write a page that steps through the group")
      ->type_name("FILE");
  add_launch_options(app, options.launch);
  add_number(app, "--seed", options.seed, "For :random buffers and a lesson's inputs (0)");
  add_number(app, "--max-steps", options.device.max_steps,
             "Loop iterations after which a group counts as hung (50000000)");
  add_lesson_options(app, options);
  add_number(app, "--launch", words->launch,
             "Which of a step's launches; by default the first with an error, or 1");
}

}  // namespace

void add_kernel_commands(Grammar& grammar) {
  Options& options = grammar.options;
  CLI::App& inspect = add_kernel_command(
      grammar, "inspect", "Find faults and slow lines in a kernel or a program", inspect_file);
  inspect.add_option("--html", options.html, "Write the annotated source")->type_name("FILE");
  add_number(inspect, "--max-steps", options.device.max_steps,
             "Loop iterations after which a group counts as hung (50000000)");
  inspect.get_option("file")->description(
      "A .cl, .cu, .comp or .spv file, a .cu program with a main(), or a lesson");
  add_lesson_options(inspect, options);
  add_trace_command(grammar);
  constexpr const char* kAnyProgram =
      "For any OpenCL or Vulkan program, give no file: -- COMMAND [ARGUMENTS]";
  inspect.footer(kAnyProgram);

  CLI::App& run = add_kernel_command(grammar, "run", "Run a kernel or a CUDA program", run_file);
  for (CLI::App* app : {&inspect, &run}) {
    app->add_option("--save", options.saves, "Write a buffer to a NumPy file afterwards")
        ->type_name("INDEX=FILE")
        ->allow_extra_args(false);
  }

  CLI::App& profile = add_kernel_command(
      grammar, "profile", "Estimate a kernel's time on a card, line by line", profile_file);
  profile.get_option("file")->description(
      "A .cl, .cu, .comp or .spv file, a .cu program with a main(), or a lesson");
  profile.footer(kAnyProgram);
  profile.add_option("--html", options.html, "Write a heat map, a memory chart and the roofline")
      ->type_name("FILE");
  add_number(profile, "--step", options.step,
             "Which step of a lesson; by default the last that you pass");
  add_number(profile, "--size", options.size, "Elements, in place of the lesson's own size");
  profile.add_flag("--solutions", options.solutions,
                   "Take the lesson's solution in place of yours");
  profile.add_flag("--tuned", options.tuned, "Take the lesson's version that is tuned for GPUs");
}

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
                    "--subgroup-size, --kernel, -D, -I, --options, --constant and --arg.",
                    error.what()));
  }
  return launch;
}

}  // namespace lockstep::cli
