#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compute/driver.hpp"
#include "launch/request.hpp"

namespace lockstep::cli {

enum ExitCode : std::uint8_t { kPassed = 0, kKernelFailed = 1, kBadUsage = 2, kMachineFault = 3 };

/// What --format asks for in place of the report.
enum class FindingsFormat : std::uint8_t { none, lines, sarif };

/// Everything that the command line can say. Each command reads its own part.
struct Options {
  std::vector<std::string> lessons;
  std::vector<Backend> backends;
  std::string workspace;
  std::string course;
  DeviceOptions device;
  /// Cards of the virtual GPU, each by its name or its file's whole path. `device.card` is the
  /// first.
  std::vector<std::string> cards;
  /// Counted from 1; 0 leaves the choice to the command.
  std::size_t step = 0;
  /// Also set by --format, since standard output then holds nothing but that.
  bool json = false;
  FindingsFormat format = FindingsFormat::none;

  bool all = false;
  bool solutions = false;
  bool tuned = false;
  bool full = false;
  bool advice = false;
  bool verbose = false;
  std::optional<std::uint64_t> seed;
  std::string picture;
  /// For bench; 0 keeps each lesson's own.
  std::size_t size = 0;
  /// For bench: the rows alone, without ceilings, reasons or the size sweep. For verify: no
  /// mistakes.
  bool quick = false;
  /// For bench: only the steps that have tuned versions.
  bool headlines = false;
  std::string csv;

  /// The kernel of inspect and run, or the archive of pack.
  std::string file;
  LaunchWords launch;
  std::vector<std::string> saves;
  std::string html;
};

}  // namespace lockstep::cli
