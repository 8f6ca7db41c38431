#pragma once

#include "cli/options.hpp"

namespace lockstep::cli {

/// What grade, merge and autograder take, besides the options of all commands.
struct GradeOptions {
  std::string folder;
  bool single = false;
  bool any_language = false;
  bool partial = false;
  std::string shard;
  std::size_t jobs = 0;
  std::optional<std::uint64_t> memory_mebibytes;
  bool restart = false;

  std::string sandbox;
  bool no_sandbox = false;
  std::vector<std::string> allowed;

  std::string csv;
  std::string html;
  std::string junit;
  std::string gradescope;
  std::string feedback;

  std::string roll;
  std::string roll_column;
  /// The file that the platform imports.
  std::string marks;

  /// For merge.
  std::vector<std::string> parts;
  /// For autograder.
  std::string zip = "autograder.zip";
  std::string package;
};

ExitCode run_grade(const Options& options, const GradeOptions& own);
ExitCode run_merge(const Options& options, const GradeOptions& own);
ExitCode run_autograder(const Options& options, const GradeOptions& own);

}  // namespace lockstep::cli
