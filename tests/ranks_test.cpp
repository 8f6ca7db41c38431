// Host programs that link libraries, or run as several ranks.

#include <csignal>

#include "classroom.hpp"

namespace lockstep::test::ranks {

/// A workspace whose lesson 34 is a few lines of MPI. Each rank notes its process, and its parent.
class Cluster {
 public:
  /// `body` stands on line 3. It is left out of the rehearsal, which has one rank.
  explicit Cluster(const std::string& body) {
    REQUIRE(lockstep({"init", workspace_}).exit_code == 0);
    fs::create_directory(temporary_);
    write_atomically(workspace_ / "34-several-devices/opencl.cpp",
                     fmt::format(R"(#include <mpi.h>
extern "C" int getpid(), getppid(), usleep(unsigned); float data[1 << 21]; MPI_Request request;
void body(int rank, MPI_Comm all) {{ {} }}
#include <cstdio>
int main() {{
  MPI_Init(nullptr, nullptr);
  int rank, ranks;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (ranks > 1) {{
    std::FILE* file = std::fopen("{}", "a");
    std::fprintf(file, "%d\n%d\n", getpid(), getppid());
    std::fclose(file);
    MPI_Barrier(MPI_COMM_WORLD);
    body(rank, MPI_COMM_WORLD);
  }}
  MPI_Finalize();
}})",
                                 body, processes_.string()));
  }

  [[nodiscard]] Words command(const std::string& timeout) const {
    return {"env",       "TMPDIR=" + temporary_.string(),
            program(),   "check",
            "34",        "--backend",
            "opencl",    "--workspace",
            workspace_,  "--json",
            "--timeout", timeout};
  }

  /// The first finding.
  [[nodiscard]] nlohmann::json check(const std::string& timeout = "120") const {
    const CommandResult result = run_command(command(timeout));
    INFO(result.output << result.errors);
    REQUIRE(result.exit_code == 1);
    return nlohmann::json::parse(result.output)["results"][0]["findings"][0];
  }

  [[nodiscard]] Words processes() const {
    return fs::exists(processes_) ? split(trim(read_text(processes_)), '\n') : Words();
  }

  [[nodiscard]] bool has_left_nothing() const {
    // A process that has ended has no program, even before it is reaped.
    const auto is_running = [](const std::string& id) {
      std::error_code ended;
      return !fs::read_symlink(fs::path("/proc") / id / "exe", ended).empty();
    };
    return processes().size() >= 6 && eventually([&] {
             return std::ranges::none_of(processes(), is_running) && fs::is_empty(temporary_);
           });
  }

 private:
  Sandbox sandbox_;
  fs::path workspace_ = sandbox_.path() / "workspace";
  fs::path temporary_ = sandbox_.path() / "tmp";
  fs::path processes_ = sandbox_.path() / "processes";
};

TEST_CASE("a fault among the ranks is put on its line, and leaves nothing behind", "[ranks]") {
  const auto [body, says] = GENERATE(values<std::array<std::string, 2>>(
      {{"MPI_Send(data, 1, MPI_FLOAT, (rank + 1) % 3, 7, all);",
        "rank 0 waits here to send to rank 1, with tag 7"},
       {"MPI_Send(data, 1 << 18, MPI_FLOAT, (rank + 1) % 3, 7, all);", "deadlock"},
       {"if (rank == 0) MPI_Recv(data, 1, MPI_FLOAT, 2, 0, all, MPI_STATUS_IGNORE);",
        "rank 0 waits here to receive from rank 2"},
       {"if (rank == 1) MPI_Send(data, 1, MPI_FLOAT, 3, 0, all);", "invalid rank"},
       {"if (rank == 2) MPI_Irecv(data, 1, MPI_FLOAT, 0, 0, all, &request);",
        "never waited for"}}));
  const Cluster cluster(body);
  const nlohmann::json finding = cluster.check();
  CHECK_SAYS(finding.value("message", ""), says);
  CHECK(finding["line"] == 3);
  CHECK(cluster.has_left_nothing());
}

TEST_CASE("a slow rank with a long message is no deadlock", "[ranks]") {
  const Cluster cluster(
      "if (rank == 0) { usleep(1'000'000); MPI_Send(data, 1 << 21, MPI_FLOAT, 1, 0, all); } "
      "if (rank == 1) MPI_Recv(data, 1 << 21, MPI_FLOAT, 0, 0, all, MPI_STATUS_IGNORE);");
  CHECK_SAYS(cluster.check().value("message", ""), "result.bin should have");
}

TEST_CASE("a rank that crashes ends the others", "[ranks]") {
  const Cluster cluster("if (rank == 1) __builtin_trap();");
  CHECK_SAYS(cluster.check().value("message", ""), "the program crashed");
  CHECK(cluster.has_left_nothing());
}

TEST_CASE("ranks that never end go when the check is killed", "[ranks]") {
  const Cluster cluster("for (;;) usleep(1000);");
  Process check(cluster.command("120"), {});
  REQUIRE(eventually([&] { return cluster.processes().size() == 6; }));
  ::kill(check.id(), SIGKILL);
  check.wait();
  CHECK(cluster.has_left_nothing());
}

TEST_CASE("without its packages a lesson is skipped, with the remedy", "[ranks]") {
  const auto [lesson, tool, script, remedy] = GENERATE(values<std::array<std::string, 4>>(
      {{"34", "mpicxx.openmpi", "exit 1", "apt-get install libopenmpi-dev openmpi-bin"},
       {"33", "clang++-19", "PATH=${PATH#*:} exec clang++-19 -nostdinc \"$@\"",
        "apt-get install libboost-dev libclblast-dev"}}));
  Classroom machine;
  machine.replace_program(tool, script);
  const CommandResult result =
      run_command({"env", machine.environment.at(0), program(), "check", lesson, "--solutions",
                   "--backend", "opencl", "--json"});
  const nlohmann::json verdict = nlohmann::json::parse(result.output)["results"][0];
  CHECK(verdict["status"] == "skip");
  CHECK_SAYS(verdict.value("reason", ""), remedy);
}

TEST_CASE("grading says why MPI cannot run in its sandbox, and judges it without",
          "[ranks-whole]") {
  const Sandbox sandbox;
  const std::string file = "34-several-devices/cuda.cu";
  sandbox.write("class/ada/" + file, read_text(source_folder() / "solutions" / file));
  Words grade{"env",
              "XDG_STATE_HOME=" + (sandbox.path() / "state").string(),
              program(),
              "grade",
              sandbox.path() / "class",
              "--lessons",
              "34",
              "--backend",
              "cuda",
              "--timeout",
              "120",
              "--json"};
  const CommandResult confined = run_command(grade);
  CHECK(confined.exit_code == 3);
  CHECK_SAYS(confined.output, "allows no socket to connect");
  grade.emplace_back("--no-sandbox");
  CHECK_SAYS(outcome(nlohmann::json::parse(run_command(grade).output), "ada"), "15 pass");
}

TEST_CASE("the demo's box keeps its heat, and is the same on one rank as on three",
          "[ranks-whole]") {
  const Sandbox sandbox;
  for (const std::string ranks : {"1", "3"}) {
    const nlohmann::json figures = lockstep_json(
        {"demo", "34", "--solutions", "--backend", "cuda", "--out", sandbox.path() / ranks, "--set",
         "size=20", "--set", "steps=12", "--set", "ranks=" + ranks})["figures"];
    CHECK(std::abs(figures["heat_kept"].get<double>() - 1) < 1e-5);
    CHECK(figures["hottest"].get<double>() < 50);
    CHECK(fs::exists(sandbox.path() / ranks / "slice.png"));
  }
  CHECK(read_bytes(sandbox.path() / "1/field.npy", kMaxTextBytes) ==
        read_bytes(sandbox.path() / "3/field.npy", kMaxTextBytes));
}

}  // namespace lockstep::test::ranks
