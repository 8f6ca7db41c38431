#include "helpers.hpp"

namespace lockstep::test::host_programs {

/// A workspace in which lesson 16 is solved.
class Learner {
 public:
  Learner() {
    REQUIRE(lockstep({"init", workspace_}).exit_code == 0);
    for (const fs::path& file : sorted_entries(solutions_)) save(file.filename(), read_text(file));
  }

  [[nodiscard]] std::string solution(const std::string& file) const {
    return read_text(solutions_ / file);
  }
  void save(const std::string& file, std::string_view text) const {
    write_atomically(fs::path(workspace_) / "16-five-steps" / file, text);
  }
  /// Saves the solution with one change, and returns the line of that.
  [[nodiscard]] std::ptrdiff_t edit(const std::string& file, const std::string& old,
                                    const std::string& replacement) const {
    const std::string text = solution(file);
    REQUIRE(contains(text, old));
    save(file, replace_all(text, old, replacement));
    return 1 + std::ranges::count(text.substr(0, text.find(old)), '\n');
  }
  [[nodiscard]] Words command(const std::string& name, const std::string& backend) const {
    return {name, "16", "--workspace", workspace_, "--backend", backend};
  }
  [[nodiscard]] nlohmann::json check(const std::string& backend,
                                     const std::string& timeout = "120") const {
    Words words = command("check", backend);
    words.insert(words.end(), {"--timeout", timeout});
    return lockstep_json(words)["results"][0];
  }

 private:
  Sandbox sandbox_;
  std::string workspace_ = sandbox_.path() / "workspace";
  fs::path solutions_ = source_folder() / "solutions/16-five-steps";
};

TEST_CASE("a program cannot pass its own failure off as the machine's", "[programs]") {
  const Learner learner;
  learner.save("opencl.cpp", "#error 'CL/opencl.hpp' file not found\n");
  CHECK(learner.check("opencl")["status"] == "fail");
}

// ctest runs this, and every lesson's solutions, behind mock_opencl/, which lacks OpenCL C 2.0.
TEST_CASE("CLHPP's building constructor fails on a driver without OpenCL C 2.0", "[programs]") {
  const Learner learner;
  const std::ptrdiff_t line =
      learner.edit("opencl.cpp", "(context, kSource)", "(context, kSource, true)");
  const nlohmann::json finding = learner.check("opencl")["findings"][0];
  CHECK(finding["line"] == line);
  CHECK_SAYS(finding.value("message", ""), "CL_INVALID_BUILD_OPTIONS");
}

/// Lesson 18 in CUDA, with the two streams' buffers `gap` elements apart in shared allocations.
nlohmann::json check_shared_allocation(const std::string& gap) {
  std::string text = read_text(source_folder() / "solutions/18-parallel-queues/cuda.cu");
  const std::string slots =
      "Slot slots[] = {Slot(even, sequence.chunk), Slot(odd, sequence.chunk)};";
  REQUIRE(contains(text, slots));
  text = replace_all(text, "for (unsigned* each : {x, y}) cudaFree(each);", "");
  text = replace_all(text, slots,
                     slots + fmt::format(R"(
    for (unsigned* Slot::*each : {{&Slot::x, &Slot::y}}) {{
      for (Slot& slot : slots) cudaFree(slot.*each);
      cudaMalloc(&(slots[0].*each), 2 * sequence.chunk * sizeof(unsigned));
      slots[1].*each = slots[0].*each + ({});
    }})",
                                         gap));
  const Sandbox sandbox;
  lockstep({"init", sandbox.path()});
  sandbox.write("18-parallel-queues/cuda.cu", text);
  return lockstep_json({"check", "18", "--backend", "cuda", "--workspace", sandbox.path(),
                        "--timeout", "120"})["results"][0];
}

TEST_CASE("two streams race on one allocation only if their bytes overlap", "[programs]") {
  CHECK(check_shared_allocation("sequence.chunk")["reason"].get<std::string>().empty());
  CHECK(check_shared_allocation("sequence.chunk - 1")["findings"][0]["code"] ==
        "race.between-commands");
  // Only the large case, which is not inspected, has chunks of this size.
  CHECK(check_shared_allocation("std::min(sequence.chunk, 249'999U)")["findings"][0]["code"] ==
        "race.between-commands");
}

TEST_CASE("a program from a Windows editor passes, and reset takes only its language",
          "[programs]") {
  const Learner learner;
  for (const char* file : {"vulkan.cpp", "square.comp"}) {
    learner.save(file, "\xEF\xBB\xBF" + replace_all(learner.solution(file), "\n", "\r\n"));
  }
  CHECK_SAYS(lockstep(learner.command("reset", "opencl")).output, "Your files are kept");
  CHECK(learner.check("vulkan")["status"] == "pass");
  CHECK_SAYS(learner.check("opencl")["reason"].get<std::string>(), "launched no kernel");
  CHECK_SAYS(lockstep(learner.command("solution", "opencl")).output, "enqueueNDRangeKernel");
}

TEST_CASE("a fault is put on the learner's line", "[programs]") {
  const auto [file, old, replacement, kind] = GENERATE(values<std::array<std::string, 4>>(
      {{"opencl.cpp", "program.build();", "program.built();", "compile-error"},
       {"opencl.cpp", "x[i] * x[i]", "x[i] * z[i]", "compile-error"},
       {"opencl.cpp", "kernel.setArg(1,", "kernel.setArg(7,", "bad-launch"},
       {"vulkan.cpp", "y_buffer.memory.mapMemory(0,", "y_buffer.memory.mapMemory(bytes,",
        "bad-launch"}}));
  const Learner learner;
  const std::ptrdiff_t line = learner.edit(file, old, replacement);
  const nlohmann::json finding = learner.check(file.substr(0, 6))["findings"][0];
  INFO(finding.dump());
  CHECK(finding["kind"] == kind);
  CHECK(finding["line"] == line);
  CHECK(finding["file"].get<std::string>().ends_with(file));
}

TEST_CASE("a program that misbehaves gets an ordinary verdict", "[programs]") {
  const auto [body, timeout, says] = GENERATE(values<std::array<std::string, 3>>(
      {{"return 0;", "120", "y.bin should have 40,028 bytes"},
       {"symlink(\"x.bin\", \"y.bin\");", "120", "it is not there"},
       {"__builtin_trap();", "120", "the program crashed"},
       {"for (;;) pause();", "5", "still running"},
       {"for (;;) write(1, \"again and again\\n\", 16);", "120", "printed more than"}}));
  const Learner learner;
  learner.save("opencl.cpp", "#include <unistd.h>\nint main() { " + body + " }\n");
  CHECK_SAYS(learner.check("opencl", timeout)["reason"].get<std::string>(), says);
}

TEST_CASE("without a compiler the lesson is skipped, with the remedy", "[programs]") {
  const CommandResult result =
      run_command({"env", "PATH=/nowhere", program(), "check", "16", "--solutions", "--backend",
                   "opencl", "--timeout", "120"});
  CHECK(result.exit_code == 3);
  CHECK_SAYS(result.output, "clang-19");
}

TEST_CASE("--full needs a lesson that has a full size", "[programs]") {
  const CommandResult result = lockstep({"check", "16", "--solutions", "--full"});
  CHECK(result.exit_code == 2);
  CHECK_SAYS(result.errors, "parallel-queues");
}

}  // namespace lockstep::test::host_programs
