// `lockstep trace`, and the commands that take a lesson in place of a file.

#include "check/difference_picture.hpp"
#include "helpers.hpp"

namespace lockstep::test::tracing {

using Json = nlohmann::json;

std::string solution(const std::string& name) { return source_folder() / "solutions" / name; }

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// Lesson 4's sum on 0, 1, 2, ..., two elements short of two groups.
Words sum_launch() {
  return split(
      "--timeout 120 --groups 2 --group-size 16 -D GROUP_SIZE=16 "
      "--arg f32[30]:iota --arg f32[2] --arg u32=30",
      ' ');
}

std::string sum_with(const std::string& before, const std::string& after) {
  const std::string text = read_text(solution("04-reduction/sum.cu"));
  REQUIRE(contains(text, before));
  return replace_all(text, before, after);
}

std::string racy_sum() { return sum_with("    __syncthreads();\n  }", "  }"); }

/// Such as "write partial[5] 50", for each event on a variable.
Words deeds_of(const Json& trace) {
  Words deeds;
  for (const Json& event : trace["events"]) {
    if (event["variable"].is_null()) continue;
    deeds.push_back(fmt::format("{} {} {}", event["operation"].get<std::string>(),
                                event["cell"].get<std::string>(), event["value"].dump()));
  }
  return deeds;
}

TEST_CASE("one thread's story is the same in each language", "[trace]") {
  const std::string extension = GENERATE("cu", "cl", "comp");
  const Json trace = lockstep_json(
      Words{"trace", solution("04-reduction/sum." + extension), "--group", "1", "--thread", "5"} +
      sum_launch());
  CHECK(trace["exit"] == 0);
  CHECK(deeds_of(trace) == Words{"assign i 21", "assign t 5", "assign group 1", "read x[21] 21",
                                 "write partial[5] 21", "assign stride 8", "read partial[13] 29",
                                 "read partial[5] 21", "write partial[5] 50", "assign stride 4",
                                 "assign stride 2", "assign stride 1", "assign stride 0"});
  CHECK(trace["barriers"].size() == 5);
  CHECK(trace["barriers"][2]["round"] == 2);
  for (const Json& event : trace["events"]) {
    CHECK(event["thread"] == 5);
    if (event["value"] != 50) continue;
    CHECK(event["index"] == 5);
    CHECK_SAYS(split(read_text(event["file"].get<std::string>()), '\n')
                   .at(event["line"].get<std::size_t>() - 1),
               "partial[t] +=");
    CHECK(event["from"] == Json{event["id"].get<int>() - 2, event["id"].get<int>() - 1});
  }
}

TEST_CASE("the terminal shows a thread, and memory after a round", "[trace]") {
  const Words command = Words{"trace", solution("04-reduction/sum.cu")} + sum_launch();
  CHECK_SAYS(lockstep(command).output, "after round 2\n  partial[0]   24 28 32 36 16 18 20 22  8");
  const std::string story = lockstep(command + Words{"--thread", "5"}).output;
  CHECK_SAYS(story,
             "5 < 8 is true; reads partial[13] = 13; reads partial[5] = 5; writes partial[5] = 18");
  CHECK_SAYS(story, "passes barrier 3 (round 2)");
  const std::string scan =
      lockstep({"trace", "10", "--solutions", "--step", "1", "--timeout", "120"}).output;
  CHECK_SAYS(scan, "in round 2");
  for (const auto& [option, value, cause] : {std::array{"--thread", "16", "2 blocks of 16 threads"},
                                             {"--group", "0,1", "outside the launch"},
                                             {"--barrier", "7", "from 1 to 6"},
                                             {"--launch", "2", "no launch 2"},
                                             {"--thread", "x", "whole number"}}) {
    const CommandResult refused = lockstep(command + Words{option, value});
    CHECK(refused.exit_code == 2);
    CHECK_SAYS(refused.errors, cause);
  }
}

TEST_CASE("values keep their types, through structs, vectors, references and atomics", "[trace]") {
  const Sandbox sandbox;
  const std::string file = sandbox.write("types.cu", R"(
// launch: --groups 1 --group-size 2 --arg f32[8]:iota --arg f32[8] --arg u32[1]:zeros
__device__ void halve(int& number) { number /= 2; }
__global__ void types(const float4* in, float4* out, unsigned* total) {
  int below = -6;
  halve(below);
  out[threadIdx.x] = in[1 - threadIdx.x];
  atomicAdd(total, 2000000000u);
  double ratio = below / 0.0;
})");
  const Json trace = lockstep_json({"trace", file, "--thread", "1"});
  CHECK(deeds_of(trace) == Words{"assign below -6", "assign below -3", "read in[0].x 0",
                                 "read in[0].y 1", "read in[0].z 2", "read in[0].w 3",
                                 "write out[1].x 0", "write out[1].y 1", "write out[1].z 2",
                                 "write out[1].w 3", "atomic total[0] 4000000000",
                                 "assign ratio \"-inf\""});
  CHECK(trace["events"][8]["from"] == Json{4});
  CHECK(trace["events"][10]["previous"] == 2000000000);
}

TEST_CASE("threads take a line together, whatever loops they ran before it", "[trace]") {
  const Sandbox sandbox;
  const Json trace = lockstep_json({"trace", sandbox.write("uneven.cl", R"(
// launch: --groups 1 --group-size 4 --arg i32[4]:zeros --arg i32[4]
kernel void uneven(global int* a, global int* b) {
  int t = get_local_id(0);
  for (int k = 0; k < t; ++k)
    a[t] += k;
  b[t] = t;
})")});
  std::map<std::string, std::map<int, int>> writers;
  for (const Json& event : trace["events"]) {
    if (event["operation"] == "write") ++writers[event["variable"]][event["step"]];
  }
  std::vector<int> in_loop;
  for (const auto& [step, count] : writers["a"]) in_loop.push_back(count);
  CHECK(in_loop == std::vector{3, 2, 1});
  REQUIRE(writers["b"].size() == 1);
  CHECK(writers["b"].begin()->first > writers["a"].rbegin()->first);
}

TEST_CASE("a trace goes to the group and the accesses that are at fault", "[trace]") {
  const Sandbox sandbox;
  const Json race =
      lockstep_json(Words{"trace", sandbox.write("race.cu", racy_sum())} + sum_launch());
  CHECK(race["exit"] == 1);
  REQUIRE(race["suspects"].size() == 2);
  const Json& later = race["events"][race["suspects"][0].get<std::size_t>()];
  const Json& earlier = race["events"][race["suspects"][1].get<std::size_t>()];
  CHECK(Json{later["thread"], later["operation"], later["cell"]} == Json{1, "write", "partial[1]"});
  CHECK(Json{earlier["thread"], earlier["operation"], earlier["cell"]} ==
        Json{0, "read", "partial[1]"});

  // The launch is made again to record its last group, and must start from the same buffers.
  const Json overrun = lockstep_json({"trace", sandbox.write("overrun.cl", R"(
// launch: --groups 3 --group-size 4 --arg i32[11]:iota
kernel void twice(global int* x) { x[get_global_id(0)] *= 2; })")});
  CHECK(overrun["group"] == 2);
  CHECK(deeds_of(overrun).at(1) == "write x[8] 16");
  CHECK(overrun["events"][overrun["suspects"][0].get<std::size_t>()]["out_of_bounds"] == true);

  const Json broken =
      lockstep_json(Words{"trace", sandbox.write("broken.cu", "__global__ void")} + sum_launch());
  CHECK(broken["findings"][0]["kind"] == "compile-error");
  CHECK(broken["events"].empty());
}

TEST_CASE("a trace stops at its limit, and says so", "[trace]") {
  const Sandbox sandbox;
  const std::string file = sandbox.write("long.cl", R"(
// launch: --groups 1 --group-size 1 --arg i32[1]
kernel void count(global int* x) { int k = 0; while (k < 130000) ++k; x[0] = k; })");
  const CommandResult result = lockstep({"trace", file, "--timeout", "120"});
  CHECK(result.exit_code == 0);
  CHECK_SAYS(result.output, "250,000 events");
}

TEST_CASE("printing a neighbour's element fails no kernel, and hides no race", "[trace]") {
  const Sandbox sandbox;
  const auto kinds_with = [&](const std::string& text) {
    const Json report =
        lockstep_json(Words{"inspect", sandbox.write("sum.cu", text)} + sum_launch());
    Words kinds;
    for (const Json& finding : report["findings"]) {
      if (finding["severity"] == "error" || finding["kind"] == "printed-race")
        kinds.push_back(finding["kind"]);
    }
    std::ranges::sort(kinds);
    return std::pair(report["exit"].get<int>(), join(kinds, " "));
  };
  const std::string print = "printf(\"%f\\n\", 2 * partial[1]);\n";
  const std::string end = "    __syncthreads();\n  }";
  CHECK(kinds_with(sum_with(end, "__syncthreads();" + print + "}")) ==
        std::pair(0, std::string("printed-race")));
  // Here the first thread reads it before it has been written at all.
  CHECK(kinds_with(sum_with("  partial[t] = i", print + "partial[t] = i")) ==
        std::pair(0, std::string("printed-race")));
  CHECK(kinds_with(sum_with(end, print + "}")) == std::pair(1, std::string("printed-race race")));
  CHECK(kinds_with(sum_with(end,
                            "__syncthreads(); float v = partial[1]; printf(\"%f\", v); if (t == 0) "
                            "totals[group] = v; }")) == std::pair(1, std::string("race")));
}

TEST_CASE("inspect and trace take a lesson, on the case that failed", "[trace]") {
  const Sandbox sandbox;
  const Words lesson{"4", "--backend", "cuda", "--workspace", sandbox.path(), "--timeout", "120"};
  REQUIRE(lockstep({"init", "--workspace", sandbox.path()}).exit_code == 0);
  // It is right unless there is a second group, which the lesson's first case lacks.
  sandbox.write("04-reduction/sum.cu", sum_with("totals[group] =", "totals[2 * group] ="));
  const Json verdict = lockstep_json(Words{"check"} + lesson)["results"][0]["steps"][0];
  const CommandResult inspected = lockstep(Words{"inspect"} + lesson);
  CHECK(inspected.exit_code == 1);
  CHECK_SAYS(inspected.output, "out of bounds");
  CHECK_SAYS(inspected.output, verdict["case"].get<std::string>());
  const Json trace = lockstep_json(Words{"trace"} + lesson);
  CHECK(trace["group"] > 0);
  CHECK(trace["events"][trace["suspects"][0].get<std::size_t>()]["variable"] == "totals");

  sandbox.write("04-reduction/sum.cu", sum_with("stride > 0", "stride > 1"));
  CHECK(lockstep_json(Words{"trace", "--thread", "0"} + lesson)["findings"][0]["kind"] ==
        "wrong-result");
  CHECK_SAYS(lockstep(Words{"trace", "--groups", "2"} + lesson).errors, "brings its own launch");
  CHECK_SAYS(lockstep(Words{"inspect", "--step", "9"} + lesson).errors, "has 3 steps");
}

TEST_CASE("a wrong result is drawn beside the expected one, with a map for a table", "[trace]") {
  // The last two of six columns are wrong, from the second row on.
  const auto is_right = [](std::size_t i) { return i < 6 || i % 6 < 4; };
  Difference difference{18,
                        10,
                        6,
                        is_right,
                        [&](std::size_t i) { return is_right(i) ? std::to_string(i) : "unset"; },
                        [](std::size_t i) { return std::to_string(i); }};
  CHECK(draw_difference(difference) == Words{"index     8  9    *10    *11  12  13  14  15",
                                             "yours     8  9  unset  unset  12  13  14  15",
                                             "expected  8  9     10     11  12  13  14  15",
                                             "          columns 0 to 5: # wrong, . right",
                                             "row 0     ......", "row 1     ....##",
                                             "row 2     ....##"});
  difference.count = 1'000'000;
  difference.row_length = 1000;
  const Words large = draw_difference(difference);
  CHECK(large.size() <= 10);
  for (const std::string& line : large) CHECK(line.size() <= 64);
}

TEST_CASE("a trace has the findings of inspect, for every known kernel", "[trace-cases]") {
  const auto errors_of = [](const Json& report) {
    Json errors = Json::array();
    for (const Json& finding : report["findings"]) {
      if (finding["severity"] == "error") errors.push_back(finding);
    }
    return errors;
  };
  for (const fs::path& file : sorted_entries(source_folder() / "tests" / "cases")) {
    INFO(file);
    // The events come first, and parsing them all would take longer than making them.
    const std::string trace =
        lockstep({"trace", file, "--thread", "0", "--timeout", "120", "--json"}).output;
    CHECK(errors_of(Json::parse('{' + trace.substr(trace.rfind("\"findings\":")))) ==
          errors_of(lockstep_json({"inspect", file, "--timeout", "120"})));
  }
}

/// Opens a kernel's page in Chromium, and runs `script` there. Returns what that passes to note().
Words in_browser(const Sandbox& sandbox, const Words& launch, const std::string& script) {
  const fs::path page = sandbox.path() / "trace.html";
  REQUIRE(lockstep(Words{"trace", "--html", page} + launch).exit_code <= 1);
  write_atomically(page, read_bytes(page, std::size_t{64} << 20) + R"(<script>
    const notes = [], note = value => notes.push(String(value));
    const all = selector => [...document.querySelectorAll(selector)];
    const text = selector => all(selector).map(each => each.textContent.trim()).join(" ").replace(/\s+/g, " ");
    const grid = name => `[aria-label=${name}]`;
    const press = (key, shiftKey = false, target = document.body) =>
        target.dispatchEvent(new KeyboardEvent("keydown", {key, shiftKey, bubbles: true}));
    try {)" + script + R"(} catch (error) { note(error); }
    document.documentElement.textContent = "NOTES\n" + notes.join("\n") + "\nNOTES";
  </script>)");
  const CommandResult shown = run_command(
      {"chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
       "--user-data-dir=" + (sandbox.path() / "profile").string(), "--dump-dom",
       "file://" + page.string()});
  const Words lines = split(trim(shown.output), '\n');
  REQUIRE(lines.size() > 3);
  // The doctype, and the two lines with the tags.
  return {lines.begin() + 2, lines.end() - 1};
}

TEST_CASE("the page steps through a reduction by keyboard and mouse", "[trace-page]") {
  const Sandbox sandbox;
  const std::string hostile = "// </script><script>notes = 1</script> @data@ <b>\n";
  const std::string file =
      sandbox.write("sum.cu", read_text(solution("04-reduction/sum.cu")) + hostile);
  CHECK(in_browser(sandbox, Words{file} + sum_launch(), R"(
    press("ArrowRight", true);
    all("#forward-barrier")[0].click();
    note(text("#position"));
    note(text(grid("partial") + " i"));
    note(all("#tree g").map(row => row.querySelectorAll(".value").length));
    all(grid("partial") + " i")[1].click();
    note(text("#cell h2, #cell p:first-of-type, #cell li"));
    press("ArrowRight", false, all(grid("partial"))[0]);
    note(text("#cell h2"));
    press("ArrowLeft");
    all("#lanes i")[4].click();
    press("]");
    note(text("#source .current b") + " " + all("#lanes .busy").length + " " + text("#variables span"));
    note(all(grid("partial") + " .read").map(cell => cell.dataset.by));
    const paper = getComputedStyle(document.body).backgroundColor;
    press("d");
    note(paper !== getComputedStyle(document.body).backgroundColor);
    press("End");
    note(text(grid("totals") + " i"));
    note(text("#source").includes("/script" + String.fromCharCode(62, 60) + "script"));
  )") == Words{"Barrier 3 of 5, on line 19, after round 2",
               "24 28 32 36 16 18 20 22 8 9 10 11 12 13 14 15", "16,8,4,2,1",
               ("partial[1] = 28 Written by thread 1 on line 17, from partial[5] = 18, written by "
                "thread 5 on line 17 partial[1] = 10, written by thread 1 on line 17"),
               "partial[2] = 32", "17 4 n = 30 i = 5 t = 5 group = 0 stride = 4", "0,1,2,3,0,1,2,3",
               "true", "120", "true"});
}

TEST_CASE("the page opens a race at its two accesses", "[trace-page]") {
  const Sandbox sandbox;
  CHECK(in_browser(sandbox, Words{sandbox.write("race.cu", racy_sum())} + sum_launch(), R"(
    note(text("#suspects button"));
    note(text("#source .current b") + " " + text(".grid .suspect.chosen"));
    all("#suspects button")[0].click();
    note(text("#cell h2") + ", " + text("#variables span:last-of-type"));
  )") == Words{"Line 17: thread 0 reads partial[1] = 1 Line 17: thread 1 writes partial[1] = 10",
               "17 10", "partial[1] = 1, stride = 1"});
}

TEST_CASE("the page draws a transpose as its tiles, for a group of 1,024", "[trace-page]") {
  const Sandbox sandbox;
  const Words launch = split(
      "--groups 2,2 --group-size 32,32 -D TILE=32 -D GROUP_HEIGHT=32 --group 1,0 "
      "--arg f32[4096]:iota --arg f32[4096] --arg u32=64 --arg u32=64",
      ' ');
  CHECK(in_browser(sandbox, Words{solution("07-transpose/tiled.cu")} + launch, R"(
    press("End");
    note(all(".grid").map(each => `${each.ariaLabel} ${each.querySelectorAll("b").length} ${each.querySelectorAll("i").length}`));
    // The first warp reads a column of the tile, and writes a row of the target.
    const second = name => all(grid(name) + " i").indexOf(all(grid(name) + " .warp")[1]);
    note([second("tile"), second("target")]);
    press("v");
    note(all(grid("target") + " i").slice(0, 3).map(cell => cell.textContent));
  )") == Words{"source 32 1024,tile 32 1024,target 32 1024", "32,1", "32,96,160"});
}

}  // namespace lockstep::test::tracing
