#pragma once

#include <cstdint>

#include "support/files.hpp"
#include "support/sandbox.hpp"

namespace lockstep::grading {

enum class Isolation : std::uint8_t {
  /// Limits only.
  none,
  /// A user id that owns nothing, for machines where namespaces cannot be made. Needs root.
  user,
  bubblewrap,
};

std::string_view name_of(Isolation isolation);

/// How every student's code is kept apart in one run.
struct SandboxPolicy {
  Isolation isolation = Isolation::none;
  /// Each cell gets a user id of its own.
  bool changes_user = false;
  /// Without namespaces, Landlock hides files. Without either, only their permissions do.
  bool landlock = false;
  /// Holds the bin/, lib/ and share/ that students' code runs from.
  fs::path installation;
  std::vector<fs::path> visible;
  /// Stays out of sight even inside a visible folder. Canonical.
  std::vector<fs::path> hidden;
  std::vector<fs::path> devices;
  /// For all of a cell's processes together, and as much again for its files.
  std::uint64_t memory_bytes = 0;
};

/// Where one submission is marked.
struct CellAddress {
  fs::path folder;
  /// Also its group. 0 if the policy does not change user.
  std::uint32_t user = 0;

  /// The lessons' folders, which the code can read.
  [[nodiscard]] fs::path work() const { return folder / "work"; }
  /// What the code can write, including every driver's compile cache.
  [[nodiscard]] fs::path home() const { return folder / "home"; }
  /// The marker's own temporary files.
  [[nodiscard]] fs::path temporary() const { return folder / "tmp"; }
  /// Makes home() anew, and empty.
  void clear_home() const;
};

/// `command`, made to run in the cell. Throws Unavailable if there is no such program.
Invocation confine(const SandboxPolicy& policy, const CellAddress& cell,
                   const std::vector<std::string>& command, const Process::Options& options);

/// Removes a folder in which students' code may have closed others to their owner.
void remove_forcibly(const fs::path& folder);

/// Whether `path` is `folder` or lies below it, going by their names alone.
bool is_within(const fs::path& path, const fs::path& folder);

}  // namespace lockstep::grading
