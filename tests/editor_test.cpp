// What editors and code hosts get: clangd's settings, and findings as lines and as SARIF.

#include <regex>

#include "helpers.hpp"

namespace lockstep::test::editor {

using nlohmann::json;

std::string init(const Sandbox& sandbox) { return lockstep({"init", sandbox.path()}).output; }

/// Its own tests of each refactoring at each token would take minutes.
CommandResult clangd(const fs::path& file) {
  return run_command({"clangd-19", "--enable-config=false", "--check-locations=false",
                      "--log=error", "--check=" + file.string()});
}

/// Puts each solution that `wanted` picks in its starter's place, and has clangd read it.
void check_solutions(const std::function<bool(const fs::path&)>& wanted) {
  const Sandbox sandbox;
  init(sandbox);
  std::size_t checked = 0;
  for (const fs::path& folder : sorted_entries(source_folder() / "solutions")) {
    for (const fs::path& solution : sorted_entries(folder)) {
      if (!wanted(solution)) continue;
      const CommandResult result =
          clangd(sandbox.write(folder.filename() / solution.filename(), read_text(solution)));
      INFO(solution << '\n' << result.errors);
      CHECK(result.exit_code == 0);
      ++checked;
    }
  }
  CHECK(checked > 0);

  // A new file borrows its neighbours' settings, and a real error is still found.
  const fs::path sum = sandbox.write("04-reduction/mine.cu",
                                     read_text(source_folder() / "solutions/04-reduction/sum.cu"));
  CHECK(clangd(sum).exit_code == 0);
  write_atomically(sum, replace_all(read_text(sum), "threadIdx", "threadIndex"));
  CHECK_SAYS(clangd(sum).errors, "threadIndex");
}

bool is_kernel(const fs::path& file) {
  return (file.extension() == ".cu" || file.extension() == ".cl") && file.filename() != "cuda.cu";
}

TEST_CASE("clangd finds no error in any CUDA or OpenCL kernel", "[clangd]") {
  check_solutions(is_kernel);
}

TEST_CASE("clangd finds no error in any host program", "[clangd-programs]") {
  check_solutions([](const fs::path& file) {
    return file.extension() == ".cpp" || file.filename() == "cuda.cu";
  });
  const Sandbox sandbox;
  init(sandbox);
  CHECK(clangd(sandbox.path() / "04-reduction" / "plan.hpp").exit_code == 0);
}

TEST_CASE("init keeps clangd's settings up to date, unless they are the learner's", "[editor]") {
  const Sandbox sandbox;
  const fs::path file = sandbox.path() / "compile_commands.json";
  CHECK_SAYS(init(sandbox), "Wrote");
  CHECK_FALSE(contains(init(sandbox), "clangd"));
  CHECK_SAYS(read_text(file), "-DTILE=4\"");

  const std::string launch = read_text(sandbox.path() / "13-matmul/launch.toml");
  sandbox.write("13-matmul/launch.toml", replace_all(launch, "tile = 4", "tile = 9"));
  CHECK_SAYS(init(sandbox), "Wrote");
  CHECK_SAYS(read_text(file), "-DTILE=9\"");
  sandbox.write("13-matmul/launch.toml", "tile = [");
  init(sandbox);
  CHECK_SAYS(read_text(file), "-DTILE=4\"");

  for (const std::string& own :
       Words{replace_all(read_text(file), "c++20", "c++23"), "[]", "[1]", "{"}) {
    write_atomically(file, own);
    CHECK_SAYS(init(sandbox), "compile_commands.json is your own");
    CHECK(read_text(file) == own);
  }
  fs::remove(file);
  sandbox.write("compile_flags.txt", "-Wall\n");
  CHECK_SAYS(init(sandbox), "compile_flags.txt is your own");
  CHECK_FALSE(fs::exists(file));
}

constexpr std::string_view kRace = R"(// launch: --groups 1 --group-size 64 --arg f32[64]:iota
__global__ void shift(float* x) {
  /* é */ float next = x[(threadIdx.x + 1) % 64];
  /* é */ x[threadIdx.x] = next;
})";

TEST_CASE("findings come as a compiler's lines", "[editor]") {
  const Sandbox sandbox;
  const std::string file = sandbox.write("shift.cu", kRace);
  const CommandResult result = lockstep({"inspect", file, "--format", "lines"});
  CHECK(result.exit_code == 1);
  const Words lines = split(trim(replace_all(result.output, file, "F")), '\n');
  INFO(result.output);
  REQUIRE(lines.size() == 2);
  CHECK(std::regex_match(lines[0], std::regex(R"(F:[34]:\d+: error: race on .* \[race\..*\])")));
  CHECK(std::regex_match(lines[1], std::regex(R"(F:[34]:\d+: note: thread .*)")));
  CHECK_SAYS(lockstep({"inspect", file, "--format", "lines", "--json"}).errors, "Leave out one");
}

TEST_CASE("a check gives a line for each failure, and none for a pass", "[editor]") {
  const Sandbox sandbox;
  const auto check = [&](Words words) {
    words.insert(words.begin(), "check");
    words.insert(words.end(),
                 {"--backend", "cuda", "--format", "lines", "--workspace", sandbox.path()});
    return lockstep(words);
  };
  CHECK_SAYS(check({"1"}).output, "01-buffer-transfer/copy.cu:1:1: error: ");
  const CommandResult passed = check({"1", "--solutions"});
  CHECK(passed.exit_code == 0);
  CHECK(passed.output.empty());

  sandbox.write("08-histogram/group_bins.cu",
                replace_all(read_text(source_folder() / "solutions/08-histogram/group_bins.cu"),
                            "&counts[", "&bins["));
  CHECK(std::regex_search(check({"8"}).output,
                          std::regex(R"(group_bins.cu:\d+:\d+: error: .*\[missed-goal\])")));
}

TEST_CASE("findings come as SARIF, with places that a code host can follow", "[editor]") {
  const Sandbox sandbox;
  const std::string file = sandbox.write("shift #1.cu", kRace);
  const CommandResult result = run_command(
      {"env", "-C", sandbox.path().parent_path(), program(), "inspect", file, "--format", "sarif"});
  CHECK(result.exit_code == 1);
  const json log = json::parse(result.output);
  CHECK(log.at("version") == "2.1.0");
  const json& run = log.at("runs").at(0);
  CHECK(run.at("invocations").at(0).at("executionSuccessful") == true);
  const json& race = run.at("results").at(0);
  CHECK(race.at("level") == "error");
  CHECK(run["tool"]["driver"]["rules"].at(race.at("ruleIndex").get<std::size_t>()).at("id") ==
        race.at("ruleId"));
  CHECK(race.at("relatedLocations").size() == 1);

  const json& place = race.at("locations").at(0).at("physicalLocation");
  const json finding = lockstep_json({"inspect", file}).at("findings").at(0);
  CHECK(race.at("ruleId") == finding.at("code"));
  CHECK(place["artifactLocation"]["uri"] == "Zo%C3%AB%27s%20files/shift%20%231.cu");
  CHECK(place["region"]["startLine"] == finding.at("line"));
  // The accent is two bytes, and one character.
  CHECK(place["region"]["startColumn"] == finding.at("column").get<int>() - 1);
}

}  // namespace lockstep::test::editor
