#include "grading/sandbox/policy.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <set>
#include <thread>

#include "support/errors.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace lockstep::grading {
namespace {

using Arguments = std::vector<std::string>;
using Paths = std::vector<fs::path>;

void append(Arguments& arguments, const Arguments& more) {
  arguments.insert(arguments.end(), more.begin(), more.end());
}

bool is_within_any(const fs::path& path, const Paths& folders) {
  return std::ranges::any_of(folders, [&](const fs::path& each) { return is_within(path, each); });
}

/// The files that one process may reach.
struct View {
  Paths readable;
  Paths writable;
  /// Other names for some of those, such as /lib for /usr/lib, with what they stand for.
  std::map<fs::path, fs::path> aliases;

  void add(Paths& to, const Paths& wanted) {
    for (const fs::path& each : wanted) {
      std::error_code absent;
      const fs::path real = fs::canonical(each, absent);
      if (absent) continue;
      to.push_back(real);
      fs::path given = fs::absolute(each).lexically_normal();
      if (!given.has_filename()) given = given.parent_path();
      if (given != real) aliases[given] = real;
    }
  }
};

Arguments bubblewrap_command(const SandboxPolicy& policy, const View& view, const fs::path& start) {
  Arguments command = split(
      "bwrap --unshare-pid --unshare-net --unshare-ipc --unshare-uts --unshare-cgroup-try "
      "--die-with-parent --proc /proc --dev /dev",
      ' ');
  if (!policy.changes_user) append(command, {"--unshare-user-try", "--cap-drop", "ALL"});
  for (const char* scratch : {"/tmp", "/dev/shm"}) {
    append(command, {"--perms", "1777", "--size", std::to_string(64 << 20), "--tmpfs", scratch});
  }

  // In the order of paths, a folder is mounted before whatever is mounted inside it.
  std::map<fs::path, Arguments> mounts;
  Arguments last{"--remount-ro", "/dev", "--remount-ro", "/", "--chdir", start};
  for (const fs::path& path : view.readable) mounts[path] = {"--ro-bind", path, path};
  for (const fs::path& path : view.writable) mounts[path] = {"--bind", path, path};
  for (const fs::path& path : policy.devices) mounts[path] = {"--dev-bind", path, path};
  for (const fs::path& path : policy.hidden) {
    if (!is_within_any(path, view.readable) || !fs::exists(path)) continue;
    mounts[path] = {"--ro-bind", "/dev/null", path};
    if (!fs::is_directory(path)) continue;
    mounts[path] = {"--tmpfs", path};
    append(last, {"--remount-ro", path});
  }
  Paths present = view.readable;
  for (const auto& [alias, real] : view.aliases) {
    if (is_within_any(alias, present)) continue;
    mounts[alias] = {"--symlink", real, alias};
    present.push_back(alias);
  }
  for (const auto& [path, words] : mounts) {
    // The folders that bubblewrap would make above a mount may be closed to another user.
    append(command, {"--dir", path.parent_path()});
    append(command, words);
  }
  append(command, last);
  return command;
}

/// Landlock can only allow, so a folder with something hidden in it is allowed entry by entry.
void allow_reading(const fs::path& path, const Paths& hidden, Arguments& rules) {
  if (std::ranges::find(hidden, path) != hidden.end()) return;
  if (std::ranges::none_of(hidden, [&](const fs::path& each) { return is_within(each, path); })) {
    append(rules, {"--read", path});
    return;
  }
  for (const fs::path& entry : sorted_entries(path)) {
    if (!fs::is_symlink(entry)) allow_reading(entry, hidden, rules);
  }
}

Arguments landlock_rules(const SandboxPolicy& policy, const View& view) {
  Arguments rules;
  for (const fs::path& path : view.readable) allow_reading(path, policy.hidden, rules);
  // NVIDIA's driver names its threads through /proc.
  const Paths basics{"/proc", "/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"};
  for (const Paths& paths : {view.writable, policy.devices, basics}) {
    for (const fs::path& path : paths) append(rules, {"--write", path});
  }
  return rules;
}

/// The limit on tasks is for a whole user. Only from Linux 5.14 does a namespace count its own.
bool has_own_task_count(const SandboxPolicy& policy) {
  utsname system{};
  ::uname(&system);
  return policy.changes_user ||
         (policy.isolation == Isolation::bubblewrap && ::strverscmp(system.release, "5.14") >= 0);
}

Arguments restrictions(const SandboxPolicy& policy, const CellAddress& cell) {
  Arguments steps{"--file-bytes", std::to_string(policy.memory_bytes)};
  if (has_own_task_count(policy)) {
    // Each driver starts a few threads for every core.
    append(steps, {"--tasks", std::to_string(256 + (16 * std::thread::hardware_concurrency()))});
  }
  if (policy.changes_user) {
    std::set<gid_t> groups;
    for (const fs::path& device : policy.devices) {
      struct stat status{};
      if (::stat(device.c_str(), &status) == 0 && status.st_gid != 0) groups.insert(status.st_gid);
    }
    for (const gid_t group : groups) append(steps, {"--group", std::to_string(group)});
    append(steps, {"--user", std::to_string(cell.user)});
  }
  if (policy.isolation != Isolation::none) steps.emplace_back("--offline");
  return steps;
}

/// Only what finds tools and drivers is inherited, since a CI job's environment holds secrets.
Arguments environment_in(const CellAddress& cell, const Arguments& asked_for) {
  constexpr std::array kInherited{
      "PATH=", "LD_LIBRARY_PATH=", "CUDA_", "OCL_",  "OPENCL_", "POCL_", "VK_",
      "MESA_", "RUSTICL_",         "LP_",   "ROCR_", "HSA_"};
  std::map<std::string, std::string> entries;
  const auto set = [&](const std::string& entry) {
    const std::string name = entry.substr(0, entry.find('='));
    // Left to themselves, drivers keep their caches in the home folder, which no two cells share.
    if (!contains(name, "CACHE_DIR") && !contains(name, "CACHE_PATH")) entries[name] = entry;
  };
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    const auto starts_it = [&](const char* start) {
      return std::string_view(*inherited).starts_with(start);
    };
    if (std::ranges::any_of(kInherited, starts_it)) set(*inherited);
  }
  set("TMPDIR=" + cell.home().string());
  for (const std::string& entry : asked_for) set(entry);
  set("HOME=" + cell.home().string());
  set("XDG_CACHE_HOME=" + cell.home().string());

  Arguments environment;
  for (const auto& [name, entry] : entries) environment.push_back(entry);
  return environment;
}

/// Inside the sandbox, a missing compiler would look like one that had rejected the code.
void require_program(const std::string& program) {
  if (!find_program({program}).empty()) return;
  if (contains(program, "/") && ::access(program.c_str(), X_OK) == 0) return;
  throw Unavailable(fmt::format("cannot find {}. Install it, and grade again.", program));
}

void give_to(const CellAddress& cell, const fs::path& path) {
  if (cell.user == 0 || ::lchown(path.c_str(), cell.user, cell.user) == 0) return;
  throw MachineError(fmt::format("cannot give {} to user {}: {}.", path.string(), cell.user,
                                 std::strerror(errno)));
}

/// The marker's temporary folders start closed to other users. The cell itself stays so.
void open_way_to(const CellAddress& cell, const Paths& paths) {
  for (fs::path path : paths) {
    for (; is_within(path, cell.temporary()); path = path.parent_path()) {
      if (!fs::is_directory(path)) continue;
      fs::permissions(path,
                      fs::perms::group_read | fs::perms::group_exec | fs::perms::others_read |
                          fs::perms::others_exec,
                      fs::perm_options::add);
    }
  }
}

}  // namespace

std::string_view name_of(Isolation isolation) {
  constexpr std::array<std::string_view, 3> kWords{"none", "user", "bubblewrap"};
  return kWords.at(static_cast<std::size_t>(isolation));
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

void remove_forcibly(const fs::path& folder) {
  std::error_code stuck;
  fs::remove_all(folder, stuck);
  if (!stuck) return;
  run_command({"chmod", "-R", "u+rwX", folder});
  fs::remove_all(folder, stuck);
}

void CellAddress::clear_home() const {
  remove_forcibly(home());
  fs::create_directory(home());
  give_to(*this, home());
}

Invocation confine(const SandboxPolicy& policy, const CellAddress& cell, const Arguments& command,
                   const Process::Options& options) {
  require_program(command.at(0));
  const Confinement asked = options.confinement.value_or(Confinement{});
  View view;
  view.add(view.readable, policy.visible);
  view.add(view.readable, {cell.work()});
  view.add(view.readable, asked.readable);
  view.add(view.writable, {cell.home()});
  view.add(view.writable, asked.writable);
  for (const fs::path& path : view.writable) {
    if (!is_within(path, cell.folder)) {
      throw MachineError(fmt::format("{} outlasts one student, so their code may not write there.",
                                     path.string()));
    }
    give_to(cell, path);
  }
  if (policy.changes_user) {
    open_way_to(cell, view.readable);
    open_way_to(cell, view.writable);
  }

  Invocation invocation{.environment = environment_in(cell, options.environment),
                        .signals_become_codes = policy.isolation == Isolation::bubblewrap};
  if (policy.isolation == Isolation::bubblewrap) {
    invocation.command = bubblewrap_command(policy, view, cell.work());
  }
  invocation.command.push_back(policy.installation / "bin" / "lockstep-confine");
  if (policy.landlock) append(invocation.command, landlock_rules(policy, view));
  append(invocation.command, restrictions(policy, cell));
  invocation.command.emplace_back("--");
  append(invocation.command, command);
  return invocation;
}

}  // namespace lockstep::grading
