// What real machines do and software drivers do not, with layers that stand in for their drivers.

#include <csignal>
#include <map>
#include <set>

#include "helpers.hpp"
#include "support/installation.hpp"
#include "timing/trial.hpp"

namespace lockstep::test::machines {

nlohmann::json json_with(Words environment, const Words& arguments) {
  environment.insert(
      environment.begin(),
      {"env",
       "OPENCL_LAYERS=" + (installation_root() / "tests" / "liblockstep_mock_opencl.so").string()});
  environment.push_back(program());
  environment.insert(environment.end(), arguments.begin(), arguments.end());
  environment.emplace_back("--json");
  const CommandResult result = run_command(environment);
  INFO(result.errors);
  REQUIRE(nlohmann::json::accept(result.output));
  return nlohmann::json::parse(result.output);
}

TEST_CASE("a driver that ignores #line still gets the learner's line named", "[machines]") {
  const Sandbox sandbox;
  const std::string file = sandbox.write("k.cl", "__kernel void k() {\n  nonsense;\n}\n");
  const nlohmann::json finding = json_with(
      {}, {"run", file, "-DA=1", "-DB=2", "--groups", "1", "--group-size", "1"})["findings"][0];
  CHECK(finding["file"] == file);
  CHECK(finding["line"] == 2);
}

TEST_CASE("a shader that uses subgroups asks for full ones, and no other does", "[machines]") {
  const Words layer{"VK_LAYER_PATH=" + (installation_root() / "tests" / "mock_vulkan").string(),
                    "VK_INSTANCE_LAYERS=VK_LAYER_LOCKSTEP_mock"};
  const auto verdict = [&](const char* lesson) {
    return json_with(layer, {"check", lesson, "--solutions", "--backend", "vulkan"})["results"][0];
  };
  const nlohmann::json subgroups = verdict("subgroups");
  CHECK(subgroups["status"] == "pass");
  CHECK(subgroups["emulated"] == false);
  CHECK(verdict("1")["status"] == "error");
}

TEST_CASE("on a GPU, benchmarks grow past the cache and use its clock", "[machines]") {
  const nlohmann::json grown =
      json_with({"MOCK_GPU_CACHE=10000000"}, {"bench", "1", "--quick", "--backend", "opencl"});
  CHECK(grown["results"][0]["size"] == 1 << 25);
  const nlohmann::json small =
      json_with({"MOCK_GPU_CACHE=1"},
                {"bench", "2", "--quick", "--headlines", "--size", "4096", "--backend", "opencl"});
  std::set<std::string> roles;
  for (const nlohmann::json& row : small["results"]) {
    CHECK(row["clock"] == (row["backend"] == "cpu" ? "wall" : "device"));
    roles.insert(row["role"].get<std::string>());
  }
  CHECK(roles == std::set<std::string>{"cpu", "peer", "solution", "tuned"});
}

TEST_CASE("an H100 gets sizes that fill it", "[machines]") {
  const DeviceInfo h100{.limits = {.buffer_bytes = std::size_t{80} << 30},
                        .compute_units = 132,
                        .cache_bytes = 50 << 20};
  CHECK(case_for_gpu({.size = {1 << 22}, .most_elements = 1 << 28}, h100).x == 1 << 27);
  const Case product = case_for_gpu({.size = {1024, 1024, 1024}, .most_elements = 1 << 24}, h100);
  CHECK(std::tuple(product.x, product.y, product.z) == std::tuple(4096, 4096, 4096));
  CHECK(case_for_gpu({.size = {1000}}, h100).x == 1000);
}

TEST_CASE("the self-test goes on past a failure, and skips what a device lacks", "[machines]") {
  const Sandbox sandbox;
  const fs::path file = sandbox.path() / "report.json";
  // The layer makes every Vulkan pipeline fail.
  const nlohmann::json report =
      json_with({"MOCK_GPU_CACHE=1",
                 "VK_LAYER_PATH=" + (installation_root() / "tests" / "mock_vulkan").string(),
                 "VK_INSTANCE_LAYERS=VK_LAYER_LOCKSTEP_mock"},
                {"self-test", "1", "--backend", "vulkan,opencl", "--out", file});
  CHECK(report == nlohmann::json::parse(read_text(file)));
  CHECK(report["passed"] == false);
  std::map<std::string, std::set<std::string>> statuses;
  for (const nlohmann::json& test : report["tests"]) {
    statuses[test["backend"].get<std::string>() + ' ' + test["part"].get<std::string>()].insert(
        test["status"].get<std::string>());
  }
  CHECK(statuses["vulkan conformance"].contains("fail"));
  CHECK(statuses["opencl conformance"] == std::set<std::string>{"pass", "skip"});
  CHECK(statuses["opencl solutions"] == std::set<std::string>{"pass"});
}

TEST_CASE("Ctrl-C during a host lesson leaves no temporary files", "[machines]") {
  const Sandbox sandbox;
  const Descriptor nothing = memory_file();
  Process check({program(), "check", "16", "--solutions"},
                {.descriptors = {nothing.get(), nothing.get(), nothing.get()},
                 .own_group = true,
                 .environment = {"TMPDIR=" + sandbox.path().string()}});
  REQUIRE(eventually([&] {
    const std::vector<fs::path> folders = sorted_entries(sandbox.path());
    return folders.size() >= 3 && !sorted_entries(folders.front()).empty();
  }));
  ::kill(-check.id(), SIGINT);
  check.wait();
  CHECK(eventually([&] { return sorted_entries(sandbox.path()).empty(); }));
}

}  // namespace lockstep::test::machines
