#include "cli/editor_settings.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "check/lesson_defines.hpp"
#include "cli/commands.hpp"
#include "findings/card.hpp"
#include "launch/launch_spec.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/text.hpp"

namespace lockstep::cli {
namespace {

using Flags = std::vector<std::string>;

constexpr std::size_t kMaxDatabaseBytes = 64 * kMaxTextBytes;

std::string text_of_database(const nlohmann::json& database) { return database.dump(1) + '\n'; }

/// The format allows no comment and no other key, so the seal goes in the first entry's "output",
/// which clangd ignores. It is a hash of the rest, so any edit makes the file the learner's own.
nlohmann::json sealed(nlohmann::json database) {
  database.at(0).erase("output");
  const std::uint64_t hash = stable_hash(text_of_database(database));
  database[0]["output"] = fmt::format("written-by-lockstep-{:016x}", hash);
  return database;
}

bool is_lockstep_database(const std::string& text) {
  try {
    const auto database = nlohmann::json::parse(text);
    return database == sealed(database);
  } catch (const nlohmann::json::exception&) {
    return false;
  }
}

void add_flags(Flags& flags, const Flags& more) {
  flags.insert(flags.end(), more.begin(), more.end());
}

/// The headers are those that the emulator compiles with, so no toolkit is needed.
Flags cuda_flags(bool is_program) {
  const fs::path share = share_folder();
  // Before version 15, clangd knows only the longer spelling of this option.
  const std::string card = replace_all(clang_cuda_options(kEmulatedCard),
                                       "--cuda-feature=", "-Xclang -target-feature -Xclang ");
  // A plain -std would be dropped when clangd lends these flags to a new file.
  Flags flags = split("clang++ -x cuda -Xclang -std=c++20 -nogpulib " + card, ' ');
  if (is_program) {
    add_flags(flags, {"--cuda-host-only", "-Xclang", "-target-sdk-version=12.0", "-include",
                      share / "editor" / "host_new.h", "-isystem", share / "cudart", "-isystem",
                      share / "emulator", "-include", share / "cudart" / "cuda_runtime.h"});
  } else {
    add_flags(flags, {"--cuda-device-only", "-nostdinc", "-isystem", share / "emulator", "-isystem",
                      share / "cuda" / "standard", "-include", share / "emulator" / "cuda.cuh"});
  }
  return flags;
}

Flags opencl_flags() {
  Flags flags = split(
      "clang -x cl -cl-std=CL1.2 --target=nvptx64--nvidiacl -nogpulib "
      "-Xclang -cl-ext=+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics",
      ' ');
  add_flags(flags, {"-include", share_folder() / "emulator" / "opencl.clh"});
  return flags;
}

/// For macros that a host program defines, and so no plan knows.
Flags commented_defines(const fs::path& file) {
  try {
    return parse_launch_comment(launch_comment(read_text(file))).defines;
  } catch (const InputError&) {
    return {};
  }
}

class CompileDatabase {
 public:
  explicit CompileDatabase(const Workspace& workspace)
      : workspace_(workspace), stand_ins_(workspace.folder() / ".cache" / "lockstep") {}

  void add(const Lesson& lesson) {
    const fs::path folder = workspace_.folder_of(lesson);
    std::map<std::string, Defines> defines = lesson_defines(lesson, folder, Backend::cuda);
    defines.merge(lesson_defines(lesson, folder, Backend::opencl));
    const std::vector<fs::path> include_folders = lesson_include_folders(lesson);
    for (const fs::path& starter : sorted_entries(lesson.starters)) {
      const fs::path file = folder / starter.filename();
      Flags flags = flags_for(file);
      if (flags.empty()) continue;
      for (const fs::path& each : include_folders) add_flags(flags, {"-isystem", each});
      // As in the lesson's own build, which leaves out MPI's old C++ classes.
      if (!include_folders.empty()) flags.emplace_back("-DOMPI_SKIP_MPICXX");
      for (const std::string& define : commented_defines(file)) flags.push_back("-D" + define);
      for (const auto& [name, value] : defines[file.filename()])
        flags.push_back(fmt::format("-D{}={}", name, value));
      add_entry(file, flags);
    }
    if (fs::exists(folder / "plan.hpp")) {
      Flags flags{"clang++", "-x", "c++-header", "-std=c++20"};
      for (const fs::path& part : sorted_entries(installation_root() / "include" / "lockstep"))
        add_flags(flags, {"-isystem", part});
      add_entry(folder / "plan.hpp", flags);
    }
    if (lesson.steps.front().program) stand_in_for_embedded_kernels(lesson);
  }

  [[nodiscard]] const nlohmann::json& entries() const { return entries_; }

 private:
  /// None for a file that clangd cannot read, such as a shader.
  [[nodiscard]] Flags flags_for(const fs::path& file) const {
    if (file.extension() == ".cl") return opencl_flags();
    if (file.extension() == ".cu")
      return cuda_flags(file.filename() == program_file_name(Backend::cuda));
    if (file.extension() == ".cpp") return {"clang++", "-std=c++20", "-idirafter", stand_ins_};
    return {};
  }

  /// A host program may include its kernel as a list of numbers, which only its build makes.
  void stand_in_for_embedded_kernels(const Lesson& lesson) const {
    for (fs::path name : sorted_entries(lesson.starters)) {
      if (name.extension() == ".comp") name.replace_extension(".spv");
      if (name.extension() != ".cl" && name.extension() != ".spv") continue;
      const fs::path file = stand_ins_ / (name.filename().string() + ".inc");
      make_folder(stand_ins_);
      if (!fs::exists(file)) write_atomically(file, "");
    }
  }

  void add_entry(const fs::path& file, Flags flags) {
    add_flags(flags, {"-c", file});
    entries_.push_back({{"directory", file.parent_path().string()},
                        {"file", file.string()},
                        {"arguments", flags}});
  }

  const Workspace& workspace_;
  fs::path stand_ins_;
  nlohmann::json entries_ = nlohmann::json::array();
};

}  // namespace

std::string write_editor_settings(const Workspace& workspace, const Catalogue& catalogue) {
  const fs::path file = workspace.folder() / "compile_commands.json";
  // clangd would put ours before the learner's compile_flags.txt.
  const fs::path flags = workspace.folder() / "compile_flags.txt";
  const auto left_alone = [](const fs::path& own) {
    return fmt::format(
        "{} is your own, so Lockstep's settings for clangd were not written. To get them, move it "
        "away and run `lockstep init`.",
        display_path(own));
  };
  try {
    if (fs::exists(flags)) return left_alone(flags);
    const bool is_there = fs::exists(fs::symlink_status(file));
    if (is_there && !fs::is_regular_file(fs::symlink_status(file))) return left_alone(file);
    const std::string before = is_there ? read_bytes(file, kMaxDatabaseBytes) : "";
    if (is_there && !is_lockstep_database(before)) return left_alone(file);

    CompileDatabase database(workspace);
    for (const Lesson& lesson : catalogue.lessons()) database.add(lesson);
    if (database.entries().empty()) return {};
    const std::string after = text_of_database(sealed(database.entries()));
    if (after == before) return {};
    write_atomically(file, after);
    return fmt::format("Wrote {}, for editors that use clangd.", display_path(file));
  } catch (const std::exception& error) {
    // The course works without them.
    return fmt::format("The settings for clangd were not written: {}", error.what());
  }
}

}  // namespace lockstep::cli
