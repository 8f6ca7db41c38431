// bench, tune and compare. No test here depends on how fast anything is.

#include <set>

#include "course/catalogue.hpp"
#include "helpers.hpp"
#include "timing/bench_output.hpp"
#include "timing/bench_tables.hpp"

namespace lockstep::test::bench {

using nlohmann::json;

struct Bench {
  Sandbox sandbox;

  [[nodiscard]] Words here(Words arguments) const {
    arguments.insert(arguments.end(), {"--workspace", sandbox.path()});
    return arguments;
  }
  /// Copies a solution into the workspace, with one edit.
  void solve(const std::string& file, std::string_view from = "\n",
             std::string_view to = "\n") const {
    lockstep({"init", sandbox.path()});
    const std::string text = read_text(source_folder() / "solutions" / file);
    REQUIRE(contains(text, from));
    sandbox.write(file, replace_all(text, from, to));
  }
};

std::multiset<std::string> row_names(const json& report) {
  std::multiset<std::string> names;
  for (const json& row : report["results"]) {
    names.insert(fmt::format("{} {} {}", row.value("operation", ""), row.value("role", ""),
                             row.value("backend", "")));
  }
  return names;
}

TEST_CASE_METHOD(Bench,
                 "bench verifies every row of every lesson, and times yours only if it passes",
                 "[bench-rows]") {
  solve("02-vector-ops/saxpy.comp");
  const json report = lockstep_json(here({"bench", "--size", "16384", "--quick"}));
  CHECK(report["exit"] == 0);
  std::set<std::string> lessons;
  for (const json& row : report["results"]) {
    INFO(row.dump());
    CHECK(row["verified"] == true);
    CHECK(row["seconds"]["min"] > 0);
    CHECK(row["seconds"]["min"] <= row["seconds"]["median"]);
    if (row["role"] == "cpu") lessons.insert(row.value("lesson", ""));
  }
  const Catalogue catalogue;
  for (const Lesson& lesson : catalogue.lessons()) {
    INFO(lesson.folder);
    const bool is_timed = std::ranges::any_of(
        lesson.steps, [](const Step& step) { return step.benchmark.has_value(); });
    // The emulator is never timed, so a lesson in CUDA alone has no rows without a GPU.
    CHECK(lessons.contains(lesson.name) == (is_timed && lesson.speaks(Backend::opencl)));
    // Part 3 is whole programs, and the parts after 4 have some lessons with no CPU code to race.
    if (lesson.part <= 4) CHECK(is_timed == (lesson.part != 3));
  }

  const auto rows = row_names(report);
  for (const char* operation :
       {"saxpy", "sum", "dot", "transpose", "histogram", "scan", "sort", "sgemm"}) {
    INFO(operation);
    CHECK(rows.count(fmt::format("{} cpu cpu", operation)) >= 2);
    CHECK(rows.contains(fmt::format("{} peer opencl", operation)) ==
          (std::string_view(operation) != "histogram"));
    for (const char* backend : {"opencl", "cuda", "vulkan"}) {
      CHECK(rows.contains(fmt::format("{} solution {}", operation, backend)));
      CHECK(rows.contains(fmt::format("{} tuned {}", operation, backend)));
    }
  }
  for (const char* operation : {"softmax", "matvec-int8", "attention"}) {
    INFO(operation);
    CHECK(rows.count(fmt::format("{} cpu cpu", operation)) >= 2);
    for (const char* backend : {"opencl", "cuda", "vulkan"})
      CHECK(rows.contains(fmt::format("{} solution {}", operation, backend)));
    CHECK(rows.contains(fmt::format("{} tuned opencl", operation)));
    CHECK(rows.contains(fmt::format("{} tuned cuda", operation)));
  }
  CHECK(rows.contains("cg peer opencl"));
  CHECK(rows.contains("upload solution vulkan"));
  CHECK(rows.count("saxpy yours vulkan") == 1);
  CHECK_FALSE(rows.contains("saxpy yours opencl"));
}

TEST_CASE_METHOD(Bench, "bench shows no speed for a kernel that is wrong only at the timed size",
                 "[bench]") {
  solve("01-buffer-transfer/copy.comp", "i < n", "i < n && n != 70001");
  const CommandResult result =
      lockstep(here({"bench", "1", "--size", "70001", "--backend", "vulkan", "--quick"}));
  CHECK(result.exit_code == 1);
  CHECK_SAYS(result.output, "wrong");
}

TEST_CASE_METHOD(Bench, "a kernel that hangs at the timed size does not make others wrong",
                 "[bench]") {
  solve("01-buffer-transfer/copy.cl", "const uint i",
        "while (n == 70001) ((volatile __global float*)target)[0] = 0;\nconst uint i");
  const json report = lockstep_json(
      here({"bench", "1", "--size", "70001", "--backend", "opencl", "--quick", "--timeout", "5"}));
  CHECK(report["exit"] == 1);
  for (const json& row : report["results"]) CHECK(row["verified"] == (row["role"] != "yours"));
  CHECK_SAYS(report["notes"].dump(), "copy, solution");
}

TEST_CASE_METHOD(Bench, "bench refuses a file that it could not write before it times anything",
                 "[bench]") {
  for (const std::string& file :
       Words{sandbox.path() / "no/r.html", sandbox.path(), sandbox.path() / "sum.cu", "/dev/null",
             sandbox.path() / "twice"}) {
    const CommandResult result =
        lockstep({"bench", "--html", file, "--csv", sandbox.path() / "twice"});
    CHECK(result.exit_code == 2);
    CHECK_FALSE(contains(result.errors, "Timing"));
  }
}

TEST_CASE_METHOD(Bench, "the page draws its charts in a browser", "[browser]") {
  const fs::path page = sandbox.path() / "report.html";
  const json report = lockstep_json(here({"bench", "2", "6", "--size", "5000", "--html", page}));
  REQUIRE(report["exit"] == 0);
  for (const json& route : report["hardware"][0]["routes"]) {
    for (const char* ceiling : {"read", "copy", "update", "f32"})
      CHECK(route["ceilings"][ceiling] > 0);
  }
  const CommandResult shown = run_command(
      {"chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
       "--user-data-dir=" + (sandbox.path() / "profile").string(), "--dump-dom",
       "file://" + page.string()});
  // The backends, a roofline, saxpy's sweep, and the speed and the error of three sums.
  CHECK(contains(shown.output, "<body data-charts=\"5\">"));
  CHECK(contains(shown.output, "Software drivers"));
}

Measurement row(const std::string& name, double seconds) {
  return {.lesson = "reduction",
          .operation = "sum",
          .type = "f32",
          .size = 8,
          .role = "solution",
          .name = name,
          .backend = "vulkan",
          .device = name,
          .seconds = {seconds, seconds}};
}

TEST_CASE("a device's name stays text in the page and the spreadsheet", "[bench]") {
  const BenchReport report{.results = {row("=1+\"</script><b>@data@", 1)}};
  CHECK_SAYS(bench_csv(report), "\"'=1+\"\"</script><b>@data@\"");
  CHECK_FALSE(contains(bench_html(report), "</script><b>"));
}

TEST_CASE("tables name a failure for what it is, count OpenBLAS, and have no empty phases",
          "[bench]") {
  std::vector rows{row("late", 1), row("tuned", 0.003), row("OpenBLAS", 0.002), row("peer", 0.004)};
  rows[0].fail({.kind = FindingKind::hang, .title = "stopped"});
  rows[1].role = "tuned";
  rows[2].role = rows[2].backend = "cpu";
  rows[3].role = "peer";
  rows[2].is_library = rows[3].is_library = true;
  CHECK(results_table(rows)[1][2] == "timed out");
  CHECK(summary_table({.results = rows})[1][5] == "2.00 ms");
  CHECK(phases_table(rows).size() == 1);
}

TEST_CASE("one card seen through three APIs is one card", "[bench]") {
  const auto card = [](Backend backend, const char* name, const char* address) {
    return DeviceInfo{
        .backend = backend, .name = name, .kind = DeviceKind::gpu, .pci_address = address};
  };
  const auto hardware = hardware_behind({card(Backend::opencl, "gfx", "0:1"),
                                         card(Backend::vulkan, "Card", "0:1"),
                                         card(Backend::cuda, "gfx", ""),
                                         card(Backend::vulkan, "gfx", "0:2"),
                                         {.name = "PoCL"}},
                                        "Processor");
  REQUIRE(hardware.size() == 3);
  CHECK(hardware[0].routes.size() == 2);
  CHECK(hardware[1].routes.size() == 3);
  CHECK(hardware[2].routes.size() == 1);
}

TEST_CASE("a device overtakes the CPU from where it stays ahead", "[bench]") {
  std::vector<SweepPoint> sweep;
  for (const auto& [size, seconds] :
       std::map<std::uint64_t, double>{{1, 0.5}, {2, 2}, {3, 0.5}, {4, 0.5}}) {
    sweep.insert(sweep.end(), {{"saxpy", size, "cpu", 1, 1}, {"saxpy", size, "cuda", seconds, 3}});
  }
  const Crossover found = crossovers(sweep).at(0);
  CHECK(found.on_device == 3);
  CHECK_FALSE(found.with_transfers);

  const Seconds seconds = Seconds::of({5, 1, 4, 2, 3});
  CHECK((seconds.min == 1 && seconds.median == 3 && seconds.spread == 2.0 / 3));
}

TEST_CASE_METHOD(Bench, "compare matches rows, and names what is wrong with a file", "[bench]") {
  const std::string text = bench_json({.results = {row("one", 4), row("two", 1), row("three", 1)}});
  const std::string a = sandbox.write("a.json", "\xEF\xBB\xBF" + replace_all(text, "\n", "\r\n"));
  const std::string b =
      sandbox.write("b.json", bench_json({.results = {row("two", 1.01), row("one", 1)}}));
  const json compared = lockstep_json({"compare", a, b});
  CHECK(compared["rows"][0]["speedup"] == 4);
  CHECK(compared["rows"][1]["noise"] == true);
  CHECK(compared["only_in_a"] == 1);
  CHECK_SAYS(lockstep({"compare", a, b}).output, "B is 4.00x faster");

  for (const auto& [content, message] : std::map<std::string, std::string>{
           {text.substr(0, 99), "not whole"},
           {"[1]", "no benchmark results"},
           {R"({"format": 2})", "newer Lockstep"},
           {bench_json({.results = {row("other", 1)}}), "nothing in common"}}) {
    const CommandResult result = lockstep({"compare", a, sandbox.write("bad.json", content)});
    CHECK(result.exit_code == 2);
    CHECK_SAYS(result.errors, message);
  }
}

TEST_CASE_METHOD(Bench, "tune survives failing candidates, and bench uses what it stored",
                 "[tune]") {
  const Words tune = here({"tune", "5", "--backend", "vulkan", "--size", "20011"});
  lockstep({"init", sandbox.path()});
  CHECK(lockstep(tune).exit_code == 1);

  // The check never tries 64 items, so this passes it.
  solve("05-work-group-tuning/saxpy.comp", "void main() {",
        "void main() {\n  if (items == 64) return;");
  sandbox.write("tuning.json", "{");
  const json run = lockstep_json(tune)["results"].at(0);
  CHECK(fs::exists(sandbox.path() / "tuning.json.damaged-1"));
  std::size_t failures = 0;
  for (const json& candidate : run["candidates"]) {
    CHECK(candidate["seconds"].is_null() == (candidate["settings"]["items"] == 64));
    failures += candidate["seconds"].is_null() ? 1 : 0;
  }
  CHECK(failures > 0);

  const json stored = json::parse(read_text(sandbox.path() / "tuning.json"));
  CHECK(stored["format"] == 1);
  CHECK(stored["tunings"][0]["settings"] == run["best"]["settings"]);
  const Words bench = here({"bench", "5", "--backend", "vulkan", "--size", "20011", "--quick"});
  CHECK_SAYS(lockstep(bench).output, fmt::format("yours after tune: group_size = {}",
                                                 run["best"]["settings"].value("group_size", 0)));

  json other_driver = stored;
  other_driver["tunings"][0]["driver"] = "older";
  sandbox.write("tuning.json", other_driver.dump());
  CHECK_FALSE(contains(lockstep(bench).output, "after tune"));
}

TEST_CASE_METHOD(Bench, "tune varies a tuned version, and says when there is nothing to time",
                 "[tune]") {
  lockstep({"init", sandbox.path()});
  const json run = lockstep_json(here(
      {"tune", "reduction", "--backend", "vulkan", "--size", "70001"}))["results"]
                       .at(0);
  CHECK(run["role"] == "tuned");
  CHECK(run["candidates"].size() > 1);
  CHECK(lockstep(here({"tune", "1"})).exit_code == 2);
  const CommandResult emulated =
      lockstep(here({"tune", "5", "--backend", "opencl", "--device", "emulator"}));
  CHECK(emulated.exit_code == 3);
  CHECK_SAYS(emulated.errors, "emulator");
}

}  // namespace lockstep::test::bench
