// lockstep-confine [STEP [VALUE]]... -- COMMAND...
//
// Gives up what each step names, for good, and then becomes the command.

#include <fcntl.h>
#include <grp.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <vector>

namespace {

void require(bool done, const char* what) {
  if (done) return;
  std::fprintf(stderr, "lockstep-confine: %s: %s\n", what, std::strerror(errno));
  std::_Exit(126);
}

unsigned long number(const char* text) { return std::strtoul(text, nullptr, 10); }

void lower_limit(int resource, rlim_t value) {
  rlimit limit{};
  ::getrlimit(resource, &limit);
  if (value < limit.rlim_max) limit.rlim_max = value;
  limit.rlim_cur = limit.rlim_max;
  require(::setrlimit(resource, &limit) == 0, "cannot set a limit");
}

/// If the whole machine runs out of memory, the kernel takes a student's process first.
void volunteer_for_the_oom_killer() {
  if (std::FILE* score = std::fopen("/proc/self/oom_score_adj", "we")) {
    std::fputs("1000", score);
    std::fclose(score);
  }
}

void become_user(uid_t user, const std::vector<gid_t>& groups) {
  require(
      ::setgroups(groups.size(), groups.data()) == 0 && ::setgid(user) == 0 && ::setuid(user) == 0,
      "cannot change user");
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
}

/// Landlock: once enforced, only the files that were allowed can be opened.
class FileRules {
 public:
  void allow(const char* path, bool writable) {
    if (ruleset_ < 0) create();
    landlock_path_beneath_attr rule{.allowed_access = writable ? handled_ : kRead,
                                    .parent_fd = ::open(path, O_PATH | O_CLOEXEC)};
    struct stat status{};
    if (::fstat(rule.parent_fd, &status) != 0) return;
    if (!S_ISDIR(status.st_mode)) rule.allowed_access &= kOnFiles;
    require(::syscall(SYS_landlock_add_rule, ruleset_, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0,
            path);
    ::close(rule.parent_fd);
  }

  void enforce() const {
    require(ruleset_ < 0 || ::syscall(SYS_landlock_restrict_self, ruleset_, 0) == 0, "Landlock");
  }

 private:
  // Newer than Debian 12's headers.
  static constexpr std::uint64_t kTruncate = 1U << 14U;
  static constexpr std::uint64_t kRead =
      LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
  static constexpr std::uint64_t kOnFiles = LANDLOCK_ACCESS_FS_EXECUTE |
                                            LANDLOCK_ACCESS_FS_READ_FILE |
                                            LANDLOCK_ACCESS_FS_WRITE_FILE | kTruncate;

  void create() {
    const long version =
        ::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
    handled_ = (kTruncate - 1) | (version >= 3 ? kTruncate : 0);
    const landlock_ruleset_attr rights{.handled_access_fs = handled_};
    ruleset_ = ::syscall(SYS_landlock_create_ruleset, &rights, sizeof rights, 0);
    require(ruleset_ >= 0, "Landlock");
  }

  std::uint64_t handled_ = 0;
  long ruleset_ = -1;
};

/// Refuses the network, and leaving the process group, so that one signal ends every process.
/// NVIDIA's driver needs to make a local socket, though not to connect one.
void filter_system_calls() {
#if defined(__x86_64__)
  constexpr std::uint32_t kArchitecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
  constexpr std::uint32_t kArchitecture = AUDIT_ARCH_AARCH64;
#else
  constexpr std::uint32_t kArchitecture = 0;
#endif
  constexpr std::uint32_t kFirstX32Call = 0x40000000;
  errno = ENOTSUP;
  require(kArchitecture != 0, "no system call filter for this processor");

  std::vector<sock_filter> program;
  const auto load = [&](std::uint32_t offset) {
    program.push_back({BPF_LD | BPF_W | BPF_ABS, 0, 0, offset});
  };
  const auto answer_if = [&](std::uint16_t test, std::uint32_t value, bool holds,
                             std::uint32_t answer) {
    program.push_back({static_cast<std::uint16_t>(BPF_JMP | test | BPF_K),
                       static_cast<std::uint8_t>(holds ? 0 : 1),
                       static_cast<std::uint8_t>(holds ? 1 : 0), value});
    program.push_back({BPF_RET | BPF_K, 0, 0, answer});
  };
  constexpr std::uint32_t kRefuse = SECCOMP_RET_ERRNO | EPERM;
  load(offsetof(seccomp_data, arch));
  answer_if(BPF_JEQ, kArchitecture, false, kRefuse);
  load(offsetof(seccomp_data, nr));
  answer_if(BPF_JGE, kFirstX32Call, true, kRefuse);
  for (const std::uint32_t call : {SYS_connect, SYS_io_uring_setup, SYS_setsid, SYS_setpgid}) {
    answer_if(BPF_JEQ, call, true, kRefuse);
  }
  answer_if(BPF_JEQ, SYS_socket, false, SECCOMP_RET_ALLOW);
  load(offsetof(seccomp_data, args));
  answer_if(BPF_JEQ, AF_UNIX, false, kRefuse);
  program.push_back({BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW});

  const sock_fprog filter{static_cast<std::uint16_t>(program.size()), program.data()};
  require(::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0, "seccomp");
}

}  // namespace

int main(int argc, char** argv) {
  require(::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0, "cannot give up privileges");
  volunteer_for_the_oom_killer();
  lower_limit(RLIMIT_CORE, 0);

  FileRules rules;
  std::vector<gid_t> groups;
  for (int i = 1; i + 1 < argc; ++i) {
    const std::string_view step = argv[i];
    if (step == "--read" || step == "--write") {
      rules.allow(argv[++i], step == "--write");
    } else if (step == "--file-bytes" || step == "--tasks") {
      lower_limit(step == "--tasks" ? RLIMIT_NPROC : RLIMIT_FSIZE, number(argv[++i]));
    } else if (step == "--group") {
      groups.push_back(number(argv[++i]));
    } else if (step == "--user") {
      become_user(number(argv[++i]), groups);
    } else if (step == "--offline") {
      filter_system_calls();
    } else if (step == "--") {
      rules.enforce();
      ::execvp(argv[i + 1], &argv[i + 1]);
      require(false, argv[i + 1]);
    } else {
      break;
    }
  }
  std::fputs("lockstep-confine is started by `lockstep grade`.\n", stderr);
  return 2;
}
