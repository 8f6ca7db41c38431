// `inspect -- COMMAND` and `profile -- COMMAND`.

#include "helpers.hpp"

namespace lockstep::test::any_program {

fs::path host() { return source_folder() / "tests" / "any_program" / "host.py"; }

nlohmann::json with_host(const std::string& command, const std::string& mode) {
  const CommandResult result =
      lockstep({command, "--json", "--timeout", "120", "--", "/usr/bin/python3", host(), mode});
  INFO(result.errors);
  return nlohmann::json::parse(result.output);
}

std::size_t line_with(std::string_view mark) {
  const Words lines = split(read_text(host()), '\n');
  return std::ranges::find_if(lines,
                              [&](const std::string& each) { return contains(each, mark); }) -
         lines.begin() + 1;
}

TEST_CASE("a program with maps, images, an offset and no group size finds a GPU and is clean",
          "[any-program]") {
  const nlohmann::json result = with_host("inspect", "right");
  CHECK(result["exit_code"] == 0);
  CHECK(result["launches"] == 2);
  CHECK_SAYS(result["output"].get<std::string>(), "total 590");
  for (const nlohmann::json& finding : result["findings"]) CHECK(finding["severity"] == "advice");
}

TEST_CASE("a fault is found at its line in the host's string", "[any-program]") {
  const auto [mode, kind, mark] =
      GENERATE(table<std::string, std::string, std::string>({{"past", "out-of-bounds", "the sum"},
                                                             {"unset", "uninitialized", "the sum"},
                                                             {"flags", "bad-launch", "the sum"},
                                                             {"race", "race", "the race"}}));
  const nlohmann::json finding = with_host("inspect", mode)["findings"].at(0);
  CHECK(finding["kind"] == kind);
  CHECK(fs::path(finding["file"].get<std::string>()).filename() == "host.py");
  CHECK(finding["line"] == line_with(mark));
}

TEST_CASE("each of a program's launches is estimated", "[any-program]") {
  const nlohmann::json result = with_host("profile", "right");
  REQUIRE(result["launches"].size() == 2);
  CHECK(result["launches"][0]["kernel"] == "twice");
  CHECK(result["seconds"] > 0);
}

TEST_CASE("a Vulkan program's shader is named by its instruction, or by its line",
          "[any-program]") {
  const Sandbox sandbox;
  const std::string shader = sandbox.write("fill.comp", R"(#version 450
layout(local_size_x_id = 0) in;
layout(binding = 0) buffer X { float x[]; };
layout(push_constant) uniform Sizes { uint n; };
void main() {
  if (gl_GlobalInvocationID.x < n) x[gl_GlobalInvocationID.x] += 1;
}
)");
  const std::string binary = sandbox.path() / "fill.spv";
  const auto inspect = [&](const std::string& count) {
    // Our own Vulkan backend is such a program.
    return lockstep({"inspect", "--timeout", "120", "--", program(), "run", binary, "--device",
                     "vulkan:0", "--groups", "2", "--group-size", "32", "--arg", "f32[60]:ones",
                     "--arg", "u32=" + count});
  };
  REQUIRE(run_command({"glslc", shader, "-o", binary}).exit_code == 0);
  CHECK_SAYS(inspect("60").output, "no errors in 1 launch");
  const CommandResult bare = inspect("61");
  CHECK(bare.exit_code == 1);
  CHECK_SAYS(bare.output, "OpLoad");
  CHECK_SAYS(bare.errors, "glslc -g");
  REQUIRE(run_command({"glslc", "-g", shader, "-o", binary}).exit_code == 0);
  CHECK_SAYS(inspect("61").output, "fill.comp:6");
}

TEST_CASE("a command that cannot be inspected is never called clean", "[any-program]") {
  CHECK_SAYS(lockstep({"inspect", "--", "no-such-program"}).errors, "no program that can be run");
  const CommandResult idle = lockstep({"inspect", "--", "true"});
  CHECK(idle.exit_code == 1);
  CHECK_SAYS(idle.output, "launched no OpenCL or Vulkan kernel");
}

}  // namespace lockstep::test::any_program
