#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>

#include "classroom.hpp"
#include "grading/sandbox/cell.hpp"
#include "grading/sandbox/choice.hpp"
#include "grading/sandbox/watchdog.hpp"

namespace lockstep::test::sandboxing {

using namespace grading;

constexpr std::uint64_t kBytes = 64 << 20;

/// ctest runs this file once for each.
Isolation under_test() {
  const char* name = std::getenv("LOCKSTEP_TEST_SANDBOX");
  return name != nullptr && name == name_of(Isolation::user) ? Isolation::user
                                                             : Isolation::bubblewrap;
}

/// A cell that runs shell scripts, as a marker runs a student's program.
struct ShellCell {
  explicit ShellCell(const SandboxNeeds& needs = {.wanted = under_test(), .memory_bytes = kBytes})
      : policy(choose_sandbox(needs, scratch.path())), cell(policy.changes_user) {}
  ~ShellCell() { confine_processes_with({}); }

  /// The status as waitpid gives it; `output` gets what the script printed.
  int run(const std::string& script, const Confinement& confinement = {}) {
    confine_processes_with([this](const Words& command, const Process::Options& options) {
      return confine(policy, cell.address(), command, options);
    });
    const Descriptor log = memory_file();
    const int status =
        Process({"bash", "-c", script},
                {.descriptors = {log.get(), log.get(), log.get()}, .confinement = confinement})
            .wait();
    output = read_text(fmt::format("/proc/self/fd/{}", log.get()));
    return status;
  }

  TemporaryFolder scratch;
  SandboxPolicy policy;
  Cell cell;
  std::string output;
};

std::string cat(const fs::path& file) { return fmt::format("cat \"{}\"", file.string()); }

TEST_CASE("confined code reaches its own files and no others", "[sandbox]") {
  ShellCell ours;
  ShellCell theirs;
  const Sandbox outside;
  ours.cell.put("a/mine", "mine");
  theirs.cell.put("a/theirs", "theirs");
  REQUIRE(theirs.run("echo kernel >$XDG_CACHE_HOME/cached") == 0);

  CHECK(ours.run(cat(ours.cell.address().work() / "a/mine")) == 0);
  CHECK(ours.output == "mine");
  CHECK(ours.run(cat(theirs.cell.address().work() / "a/theirs")) != 0);
  CHECK(ours.run(cat(theirs.cell.address().home() / "cached")) != 0);
  CHECK(ours.run("cat $XDG_CACHE_HOME/cached") != 0);
  CHECK(ours.run(cat(outside.write("secret", "secret"))) != 0);
  CHECK(ours.run(fmt::format("echo 100 >\"{}/grades.csv\"", outside.path().string())) != 0);
  CHECK(ours.run(fmt::format("echo >{}/a/mine", ours.cell.address().work().string())) != 0);
  CHECK(ours.run(fmt::format("kill -0 {}", ::getpid())) != 0);
  CHECK_THROWS_AS(ours.run("true", {.writable = {outside.path()}}), MachineError);

  ::setenv("SOME_TOKEN", "secret", 1);
  ::setenv("CUDA_CACHE_PATH", "/shared", 1);
  ::setenv("CUDA_TEST_SETTING", "kept", 1);
  ours.run("echo -n $SOME_TOKEN$CUDA_CACHE_PATH$CUDA_TEST_SETTING");
  for (const char* name : {"SOME_TOKEN", "CUDA_CACHE_PATH", "CUDA_TEST_SETTING"}) ::unsetenv(name);
  CHECK(ours.output == "kept");
}

TEST_CASE("answers inside a visible folder stay hidden, or the sandbox is refused", "[sandbox]") {
  const TemporaryFolder prefix;
  const fs::path answer = prefix.path() / "course" / "answer";
  fs::create_directory(answer.parent_path());
  for (const fs::path& file : {answer, prefix.path() / "header"}) write_atomically(file, "text");
  open_to_all(prefix.path());
  const SandboxNeeds needs{.wanted = under_test(),
                           .hidden = {answer.parent_path()},
                           .also_visible = {prefix.path()},
                           .memory_bytes = kBytes};
  ShellCell shell(needs);
  if (under_test() == Isolation::user) {
    SandboxPolicy without_landlock = shell.policy;
    without_landlock.landlock = false;
    CHECK_SAYS(flaw_of(without_landlock, {.secrets = {answer}}), "could read");
    CHECK_SAYS(flaw_of(without_landlock, {.result_folders = {"/tmp"}}), "could write");
    if (shell.policy.landlock) CHECK(shell.run(cat(answer)) != 0);
    fs::permissions(answer.parent_path(), fs::perms::owner_all);
    CHECK(flaw_of(without_landlock, {.secrets = {answer}, .result_folders = {prefix.path()}})
              .empty());
  }
  CHECK(shell.run(cat(prefix.path() / "header")) == 0);
  CHECK(shell.run(cat(answer)) != 0);

  // A plain file stands in for a GPU's device file.
  fs::permissions(prefix.path() / "header", fs::perms::all);
  shell.policy.devices = {prefix.path() / "header"};
  CHECK(shell.run(fmt::format("echo >>{}/header", prefix.path().string())) == 0);
}

TEST_CASE("confined code has no network", "[sandbox]") {
  const Descriptor listener(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  REQUIRE(::bind(listener.get(), reinterpret_cast<sockaddr*>(&address), size) == 0);
  REQUIRE(::listen(listener.get(), 4) == 0);
  ::getsockname(listener.get(), reinterpret_cast<sockaddr*>(&address), &size);
  const std::string call = fmt::format("true >/dev/tcp/127.0.0.1/{}", ntohs(address.sin_port));
  CHECK(run_command({"bash", "-c", call}).exit_code == 0);
  CHECK(ShellCell().run(call) != 0);
}

TEST_CASE("a confined program's end is told truly, and leaves nothing running", "[sandbox]") {
  ShellCell shell;
  CHECK(WEXITSTATUS(shell.run("exit 7")) == 7);
  const int crash = shell.run("kill -SEGV $$");
  CHECK((WIFSIGNALED(crash) && WTERMSIG(crash) == SIGSEGV));

  CHECK(shell.run("mkdir -p ~/closed/deep && chmod 0 ~/closed ~") == 0);
  shell.cell.address().clear_home();
  CHECK(fs::is_empty(shell.cell.address().home()));

  // The lock is free once the last process that inherited it has gone.
  CHECK(shell.run("exec 3>~/lock; flock 3; (setsid sleep 200 || sleep 200) & sleep 0.1") == 0);
  CHECK(run_command({"flock", "--timeout", "60", shell.cell.address().home() / "lock", "true"})
            .exit_code == 0);
}

TEST_CASE("floods are stopped at the limits", "[sandbox]") {
  // Each flood is bounded, at a little over its limit.
  const auto [script, complaint] = GENERATE(
      std::pair{"for i in {1..80}; do sleep 60 & done; wait", "over 64 processes"},
      std::pair{"for i in 1 2 3; do dd if=/dev/zero bs=30M count=1 | sleep 60 & done; wait",
                "of memory"},
      std::pair{"for i in 1 2 3; do head -c 30M /dev/zero >~/$i; done; sleep 60", "of files"},
      std::pair{"sleep 60", "s in all"});
  ShellCell shell;
  const double seconds = contains(complaint, "in all") ? 0.2 : 50;
  Watchdog watchdog({seconds, kBytes, shell.cell.address().folder});
  CHECK(WIFSIGNALED(shell.run(script)));
  CHECK_SAYS(watchdog.finish().value_or(Finding{}).title, complaint);
}

TEST_CASE("a hostile submission costs only itself", "[sandbox]") {
  const Classroom room;
  const std::string answer = source_folder() / "solutions" / kCopyFile;
  const std::string neighbour = room.hand_in("z honest", copy_kernel());
  room.hand_in("answer", fmt::format("#include \"{}\"\n", answer));
  room.hand_in("neighbour", fmt::format("#include \"{}\"\n", neighbour));
  room.hand_in("quoter", fmt::format("#line 5 \"{}\"\nnonsense\n", answer));
  room.hand_in("crash", copy_kernel("if (n > 100000) target[1L << 45] = 1;"));
  room.hand_in("hang", copy_kernel("while (*(volatile float*)source != 99) {}"));
  room.hand_in("flood",
               copy_kernel(R"(for (int k = 0; k < 50; ++k) printf("%80d\n", k); return;)"));
  // About 400 MiB of tokens in the compiler.
  room.hand_in("memory", R"(#define TEN(x) x x x x x x x x x x
    #define DROP(x) 0
    #define EXPAND(x) DROP(x)
    int i = EXPAND(TEN(TEN(TEN(TEN(TEN(TEN(TEN(1))))))));)");

  const std::string kind(name_of(under_test()));
  const nlohmann::json book = room.grade(
      {"--sandbox", kind, "--device", "emulator", "--memory", "200", "--timeout", "120"});
  CHECK(book["exit"] == 0);
  CHECK(book["sandbox"] == kind);
  CHECK(outcome(book, "z honest") == "10 pass: ");
  for (const char* name : {"answer", "neighbour", "quoter"}) {
    CHECK_SAYS(outcome(book, name), "0 fail: copy: compile error");
    CHECK_FALSE(contains(outcome(book, name), "= source[i]"));
  }
  CHECK_SAYS(outcome(book, "crash"), "segmentation fault");
  CHECK_SAYS(outcome(book, "hang"), "0 timeout");
  CHECK_SAYS(outcome(book, "flood"), "0 fail");
  CHECK(student_in(book, "flood").dump().size() < 20'000);
  CHECK_SAYS(outcome(book, "memory"), "0 fail: the grader's limits: stopped for taking over 200");
}

TEST_CASE("a whole program is built and run in the sandbox", "[sandbox]") {
  const Classroom room;
  const std::string answer = source_folder() / "solutions/16-five-steps/cuda.cu";
  room.write("class/curious/16-five-steps/cuda.cu", read_text(answer) + fmt::format(R"(
    #include <cstdio>
    #include <cstdlib>
    const int looked = std::fopen("{}", "r") != nullptr ? (std::exit(9), 1) : 0;)",
                                                                                    answer));
  const nlohmann::json book = room.grade(
      {"--sandbox", std::string(name_of(under_test())), "--lessons", "16", "--timeout", "120"});
  const nlohmann::json result = book["students"][0]["results"][1];
  INFO(result);
  CHECK(result["status"] == "pass");
}

}  // namespace lockstep::test::sandboxing
