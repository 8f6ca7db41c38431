#pragma once

// The one header that a lesson.cpp includes if its learner writes a whole program.

#include "course/lesson.hpp"
#include "host/order/activity.hpp"

namespace lockstep {

using programs::Activity;

/// A condition on the calls that a program makes.
struct ProgramGoal {
  /// Completes "The goal is ...".
  std::string description;
  std::string cure;
  std::function<Goal::Outcome(const Activity&, const Case&)> measure;
};

/// How a step runs the learner's program. It finds each input of the problem in NAME.bin, in its
/// current folder, and must leave each output there in the same way.
struct HostProgram {
  /// The case for `check --full`.
  struct Full {
    Case size;
    /// How many a solution launches, for the progress bar.
    std::size_t kernels = 1;
    std::uint64_t max_memory_bytes = 0;
  };

  std::vector<Backend> backends{kBackends.begin(), kBackends.end()};
  /// Its command line.
  std::function<std::vector<std::string>(const Case&)> arguments;
  /// Bad inputs, for which it must print why and exit with an error, having launched nothing.
  /// Each one's flavour says what is bad.
  std::vector<Case> refused;
  /// Counted on the step's first case.
  std::vector<ProgramGoal> goals;
  /// Whether to draw the step's last case.
  bool shows_timeline = false;
  /// It gets no kernel files to load.
  bool runs_alone = false;
  std::optional<Full> full;
  /// What it may use of "Boost.Compute", "CLBlast", "CUB" and "Thrust". The lesson is skipped in a
  /// language that lacks one of its own.
  std::vector<std::string> libraries;
  /// If this is set, the program is built with Open MPI, and mpirun starts it as so many ranks.
  /// They share one folder, and each must meet the goals.
  std::function<std::size_t(const Case&)> ranks;
};

/// For a demo: builds the program in `folder` with optimisation, runs it freely on the problem's
/// inputs, and returns the arrays that it leaves. Throws KernelError if it fails. `device` gives
/// the language, and for CUDA chooses between the emulator and nvcc.
Results run_host_program(const HostProgram& program, const DeviceInfo& device,
                         const std::filesystem::path& folder, const Problem& problem);

/// `Posed` is as for LessonBuilder::step(). `settings.cases` run under every check that the
/// observers have, and `settings.large` run freely.
template <class Posed>
void add_program_step(LessonBuilder& lesson, Step settings, HostProgram program) {
  settings.pose = [](Problem& problem) { return std::any(Posed(problem)); };
  settings.approaches = {{.name = "exercise", .backends = program.backends}};
  settings.program = std::make_shared<const HostProgram>(std::move(program));
  lesson.steps.push_back(std::move(settings));
}

}  // namespace lockstep
