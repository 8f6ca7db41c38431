#include "grading/sandbox/choice.hpp"

#include <fmt/core.h>
#include <glob.h>
#include <linux/landlock.h>
#include <sys/syscall.h>

#include <algorithm>
#include <span>

#include "grading/sandbox/cell.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/text.hpp"

namespace lockstep::grading {
namespace {

constexpr const char* kSystemFiles =
    "{/usr,/bin,/sbin,/lib,/lib32,/lib64,/sys,"
    "/etc/{ld.so.*,alternatives,OpenCL,vulkan,glvnd,nvidia,drirc},"
    "/opt/{cuda*,nvidia,rocm*,amdgpu*,intel}}";
constexpr const char* kGpuDevices = "/dev/{nvidia*,nvidia-caps/*,dri/{card,render}*,kfd,dxg,mali*}";
/// Where other copies of the course, its sources and its manual are usually put.
constexpr const char* kOtherCopies =
    "/usr{,/local}/{src,share/doc,share/lockstep/course,{.,lib}/lockstep*/share/lockstep/course}";

std::vector<fs::path> matching(const char* pattern) {
  glob_t found{};
  ::glob(pattern, GLOB_BRACE, nullptr, &found);
  const std::span names(found.gl_pathv, found.gl_pathc);
  std::vector<fs::path> paths(names.begin(), names.end());
  ::globfree(&found);
  return paths;
}

std::vector<fs::path> folders_named_by(std::initializer_list<const char*> variables) {
  std::vector<fs::path> folders;
  for (const char* variable : variables) {
    const char* value = std::getenv(variable);
    for (const fs::path folder : split(value != nullptr ? value : "", ':')) {
      if (folder.is_absolute() && folder.has_relative_path()) folders.push_back(folder);
    }
  }
  return folders;
}

/// The first version cannot allow a file to move between folders, which PoCL's cache needs.
bool has_landlock() {
  return ::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION) >= 2;
}

/// This installation, or a copy without the course if it lies in a folder such as /root.
fs::path installation_for_other_users(const fs::path& scratch) {
  const fs::path& root = installation_root();
  bool is_open = true;
  for (fs::path path = root / "bin"; path.has_relative_path(); path = path.parent_path()) {
    is_open &= (fs::status(path).permissions() & fs::perms::others_exec) != fs::perms::none;
  }
  if (is_open) return root;

  fs::path copy = fs::canonical(scratch) / "installation";
  fs::create_directories(copy / "share" / "lockstep");
  std::vector parts{root / "bin", root / "lib"};
  for (const fs::path& entry : sorted_entries(share_folder())) {
    if (entry.filename() != "course") parts.push_back(entry);
  }
  for (const fs::path& part : parts) {
    fs::copy(part, copy / part.lexically_relative(root), fs::copy_options::recursive);
  }
  open_to_all(scratch);
  return copy;
}

SandboxPolicy policy_for(Isolation isolation, bool changes_user, const SandboxNeeds& needs,
                         const fs::path& scratch) {
  const bool as_user = isolation == Isolation::user;
  SandboxPolicy policy{
      .isolation = isolation,
      .changes_user = changes_user,
      .landlock = as_user && has_landlock(),
      .installation = as_user ? installation_for_other_users(scratch) : installation_root(),
      .devices = needs.shows_gpus ? matching(kGpuDevices) : std::vector<fs::path>{},
      .memory_bytes = needs.memory_bytes};
  std::erase_if(policy.devices, [](const fs::path& each) { return !fs::is_character_file(each); });

  const fs::path& root = policy.installation;
  for (const std::vector<fs::path>& paths :
       {matching(kSystemFiles),
        folders_named_by({"CUDA_HOME", "CUDA_PATH", "LD_LIBRARY_PATH", "OCL_ICD_VENDORS",
                          "VK_ICD_FILENAMES", "VK_DRIVER_FILES"}),
        {root / "bin", root / "lib", root / "share" / "lockstep"},
        needs.also_visible}) {
    for (const fs::path& path : paths) policy.visible.push_back(fs::absolute(path));
  }

  for (const std::vector<fs::path>& paths :
       {matching(kOtherCopies), {share_folder() / "course"}, needs.hidden}) {
    for (const fs::path& path : paths) policy.hidden.push_back(fs::weakly_canonical(path));
  }
  // A service account's home may be /bin or the like.
  for (const fs::path& home : folders_named_by({"HOME"})) {
    std::error_code absent;
    const fs::path real = fs::canonical(home, absent);
    const auto is_it = [&](const fs::path& each) { return fs::equivalent(each, real, absent); };
    if (!absent && std::ranges::none_of(matching(kSystemFiles), is_it))
      policy.hidden.push_back(real);
  }
  return policy;
}

/// The arguments are a program to run and a file to make, which must work; then files to read,
/// `--` and files to make, which must not.
constexpr const char* kTrial = R"(
"$1" --trial && true >"$2" || exit
shift 2
exec 2>/dev/null
while [ "$1" != -- ]; do
  true <"$1" && printf %s "$1" && exit
  shift
done
shift
for file; do true >"$file"; done
exit 0)";

}  // namespace

std::string flaw_of(const SandboxPolicy& policy, const SandboxNeeds& needs) {
  const Cell cell(policy.changes_user);
  std::vector<std::string> command{"/bin/sh",
                                   "-c",
                                   kTrial,
                                   "sh",
                                   policy.installation / "bin" / "lockstep-marker",
                                   cell.address().home() / "trial"};
  for (const fs::path& secret : needs.secrets) command.push_back(fs::weakly_canonical(secret));
  command.emplace_back("--");
  std::vector<fs::path> canaries;
  for (const fs::path& folder : needs.result_folders) {
    canaries.push_back(fs::weakly_canonical(folder) / cell.address().folder.filename() += ".trial");
    command.push_back(canaries.back());
  }

  const CommandResult trial = run_command(confine(policy, cell.address(), command, {}).command);
  std::string flaw;
  for (const fs::path& canary : canaries) {
    std::error_code absent;
    if (!fs::remove(canary, absent)) continue;
    flaw = fmt::format("students' code could write in {}. Put the results in a folder of your own",
                       canary.parent_path().string());
  }
  if (!trial.output.empty()) {
    flaw = fmt::format(
        "students' code could read {}. Close a folder above it to other users with chmod go-rwx",
        trial.output);
  }
  if (trial.exit_code != 0) {
    flaw = fmt::format("a trial ended with code {}: {}", trial.exit_code,
                       trim(trial.errors.substr(0, trial.errors.find('\n'))));
  }
  return flaw;
}

SandboxPolicy choose_sandbox(const SandboxNeeds& needs, const fs::path& scratch) {
  if (needs.wanted == Isolation::none) return policy_for(Isolation::none, false, needs, scratch);

  std::string report;
  for (const Isolation isolation : {Isolation::bubblewrap, Isolation::user}) {
    if (needs.wanted.value_or(isolation) != isolation) continue;
    std::string flaw = "only root can run code as another user";
    // Root leaves its user id behind where it can, since no limit on processes applies to it.
    for (const bool changes_user : {true, false}) {
      if (changes_user ? ::geteuid() != 0 : isolation == Isolation::user) continue;
      try {
        SandboxPolicy policy = policy_for(isolation, changes_user, needs, scratch);
        flaw = flaw_of(policy, needs);
        if (flaw.empty()) return policy;
      } catch (const Unavailable&) {
        flaw = "it is not installed. Install it with: sudo apt-get install bubblewrap";
      } catch (const MachineError& error) {
        flaw = error.what();
      }
    }
    report += fmt::format("  {}: {}\n", name_of(isolation), flaw);
  }
  throw Unavailable(fmt::format(
      "no sandbox works here, so nothing was graded.\n{}Mend that, or add --no-sandbox to run "
      "students' code with all of your own rights.",
      report));
}

}  // namespace lockstep::grading
