#include <stb_image.h>

#include <numeric>

#include "course/demo.hpp"
#include "helpers.hpp"
#include "report/demo_report.hpp"
#include "report/progress_meter.hpp"

namespace lockstep::test::demos {

/// `lockstep demo` of the solutions, writing to the sandbox's out/.
Words demo_command(const Sandbox& sandbox, const std::string& lesson, const Words& settings,
                   const std::string& backend = "vulkan") {
  Words command{"demo",      lesson, "--solutions", "--backend",           backend, "--seed", "1",
                "--timeout", "120",  "--out",       sandbox.path() / "out"};
  for (const std::string& setting : settings) command.insert(command.end(), {"--set", setting});
  return command;
}

std::string refusal(const Sandbox& sandbox, const std::string& lesson, const Words& settings) {
  const CommandResult result = lockstep(demo_command(sandbox, lesson, settings));
  CHECK(result.exit_code == 2);
  CHECK(!fs::exists(sandbox.path() / "out"));
  return result.errors;
}

std::string content_of(const fs::path& file) { return read_bytes(file, std::size_t{1} << 26); }

std::string npy(std::vector<std::size_t> shape, const std::vector<double>& values) {
  const auto bytes = std::as_bytes(std::span(values));
  return encode_npy({ScalarType::f64, std::move(shape), {bytes.begin(), bytes.end()}});
}

int frames_in(const std::string& gif) {
  int* delays = nullptr;
  std::array<int, 4> sizes{};
  stbi_image_free(stbi_load_gif_from_memory(reinterpret_cast<const stbi_uc*>(gif.data()),
                                            static_cast<int>(gif.size()), &delays, &sizes.at(0),
                                            &sizes.at(1), &sizes.at(2), &sizes.at(3), 0));
  stbi_image_free(delays);
  return sizes[2];
}

TEST_CASE("a bad setting is refused with what can be set", "[demo]") {
  const Sandbox sandbox;
  const std::string unknown = refusal(sandbox, "23", {"stepz=4"});
  CHECK_SAYS(unknown, "Did you mean steps?");
  CHECK_SAYS(unknown, "pattern=coral");
  CHECK_SAYS(refusal(sandbox, "23", {"size"}), "NAME=VALUE");
  CHECK_SAYS(refusal(sandbox, "23", {"size=1e9"}), "size must be a whole number from 16 to 2048");
  CHECK_SAYS(refusal(sandbox, "23", {"pattern=life", "feed=0.1"}), "has no feed");
  CHECK_SAYS(refusal(sandbox, "4", {}), "23-reaction-diffusion");
  CHECK(lockstep_json({"demo", "24", "--settings"})["settings"][0]["name"] == "shape");

  for (const char* text : {"n=2.5", "n=-1", "n=11", "n=", "n=nan", "n=3x"})
    CHECK_THROWS_AS(DemoSettings({text}).whole("n", 1, 0, 10, ""), InputError);
  CHECK_THROWS_AS(DemoSettings({"a=nan"}).real("a", 1, 0, 10, ""), InputError);
  CHECK_THROWS_AS(DemoSettings({"a=c"}).choice("a", {"b"}, ""), InputError);
  CHECK(DemoSettings({"n=1", "N=1e3"}).whole("n", 1, 0, 1000, "") == 1000);
}

TEST_CASE("a demo replaces only what a demo wrote and nobody has changed", "[demo]") {
  const Sandbox sandbox;
  const fs::path mine = sandbox.write("mine.csv", "my own");
  fs::create_symlink(mine, sandbox.path() / "link.csv");
  const auto write = [&](const std::string& name, const std::string& content) {
    return OutputFolder(sandbox.path()).write(name, content).filename().string();
  };
  CHECK(write("mine.csv", "one") == "mine-2.csv");
  CHECK(write("mine.csv", "two") == "mine-2.csv");
  CHECK(write("link.csv", "one") == "link-2.csv");
  CHECK(content_of(mine) == "my own");

  CHECK(write("loss.csv", "one") == "loss.csv");
  CHECK(write("loss.csv", "two") == "loss.csv");
  const fs::path edited = sandbox.write("loss.csv", "owt");
  CHECK(write("loss.csv", "three") == "loss-2.csv");
  CHECK(content_of(edited) == "owt");

  sandbox.write(".lockstep-demo.json", "{");
  CHECK(write("loss.csv", "four") == "loss-3.csv");
  CHECK_THROWS_AS(OutputFolder(mine), InputError);
}

TEST_CASE("a plot has ticks and a legend, and survives odd data", "[demo]") {
  const double nan = std::nan("");
  const std::string svg =
      encode_svg({.title = "<a> & b",
                  .x = {"across"},
                  .y = {"up", true},
                  .series = {{"falling", {0, 10, 20, 30, 40}, {1, 0.01, nan, 0, 1e-4}}}});
  for (const char* text :
       {">&lt;a&gt; &amp; b<", ">across<", ">up<", ">falling<", ">35<", ">0.001<"})
    CHECK_SAYS(svg, text);

  for (const std::vector<double>& y :
       {std::vector<double>{}, {0, 0}, {nan}, {-3}, {1e300, -1e300}}) {
    for (const bool logarithmic : {false, true}) {
      const std::string odd = encode_svg({.y = {"", logarithmic}, .series = {{"", {}, y}}});
      CHECK(!contains(odd, "nan"));
      CHECK(!contains(odd, "inf"));
    }
  }
}

TEST_CASE("progress that goes to a file takes a line for each quarter", "[demo]") {
  ProgressMeter meter(false);
  std::string text;
  for (std::size_t done = 1; done <= 1000; ++done) text += meter.update("task", done, 1000);
  CHECK(std::ranges::count(text, '\n') == 5);
  CHECK(!contains(text, "\r"));
}

TEST_CASE("the learner's kernels must pass before their demo runs", "[demo]") {
  const Sandbox sandbox;
  const fs::path workspace = sandbox.path() / "work";
  const fs::path folder = workspace / "23-reaction-diffusion";
  REQUIRE(lockstep({"init", workspace}).exit_code == 0);
  const Words command{"demo",      "23",  "--workspace", workspace, "--backend", "vulkan",
                      "--timeout", "120", "--set",       "size=32", "--set",     "steps=3"};
  const auto starters = lockstep_json(command);
  CHECK(starters["exit"] == 1);
  CHECK(starters["results"][0]["status"] == "fail");
  CHECK(!fs::exists(folder / "demo"));

  fs::copy(source_folder() / "solutions/23-reaction-diffusion", folder,
           fs::copy_options::overwrite_existing | fs::copy_options::recursive);
  CHECK(lockstep_json(command)["exit"] == 0);
  CHECK(frames_in(content_of(folder / "demo/animation.gif")) == 4);
}

TEST_CASE("a pattern grows, the same however the run is cut into frames", "[demo]") {
  const Sandbox sandbox;
  const auto grown = [&](const std::string& frames) {
    const auto report =
        lockstep_json(demo_command(sandbox, "23", {"size=40", "steps=601", frames}));
    CHECK(report["figures"]["contrast"] > 0.2);
    return content_of(sandbox.path() / "out/v.npy");
  };
  const std::string in_one = grown("frames=1");
  CHECK((grown("frames=7") == in_one));
  CHECK(frames_in(content_of(sandbox.path() / "out/animation.gif")) == 8);
  CHECK(load_grey_picture(sandbox.path() / "out/final.png").width == 760);

  const auto life =
      lockstep_json(demo_command(sandbox, "23", {"pattern=life", "size=40", "steps=9"}));
  CHECK(life["figures"]["mean"] > 0.1);
  CHECK(life["figures"]["mean"] < 0.3);
}

TEST_CASE("the solver finds the exact temperature of a square", "[demo]") {
  const std::string backend = GENERATE("opencl", "cuda", "vulkan");
  const Sandbox sandbox;
  const auto report =
      lockstep_json(demo_command(sandbox, "24", {"shape=square", "size=31"}, backend));
  // The continuous problem has 0.07367 at its centre, and a grid this coarse is 6e-5 short of it.
  CHECK(std::abs(report["figures"]["hottest"].get<double>() - 0.07367) < 1e-4);
  CHECK(report["figures"]["error"] < 1e-4);
  CHECK(report["figures"]["true_residual"] < 1e-4);
  CHECK(load_npy(sandbox.path() / "out/solution.npy", 1 << 20).shape ==
        std::vector<std::size_t>{31, 31});
}

TEST_CASE("only a curved boundary separates rings", "[demo]") {
  const Sandbox sandbox;
  const auto accuracy = [&](const std::string& degree) {
    return lockstep_json(demo_command(
        sandbox, "22",
        {"data=rings", "samples=1000", "epochs=40", degree}))["figures"]["held_out_accuracy"];
  };
  CHECK(accuracy("degree=1") < 0.7);
  CHECK(accuracy("degree=2") > 0.95);
  CHECK_SAYS(content_of(sandbox.path() / "out/boundary.svg"), "data:image/png;base64,iVBORw0KGgo");
}

TEST_CASE("the learner's own data is trained on, however NumPy stored it", "[demo]") {
  const Sandbox sandbox;
  constexpr std::size_t kRows = 200;
  Random random(1);
  // Column by column: the label depends on a large column, and not on noise or a constant.
  std::vector<double> columns = random.uniform<double>(3 * kRows, 5000, 6000);
  std::fill_n(&columns[2 * kRows], kRows, 0.1);
  NumpyArray labels{ScalarType::u8, {kRows, 1}};
  for (std::size_t i = 0; i < kRows; ++i)
    labels.bytes.push_back(columns[i] > 5500 ? std::byte{1} : std::byte{0});
  const std::string x =
      sandbox.write("x.npy", replace_all(npy({kRows, 3}, columns), "False", "True "));
  const std::string y = sandbox.write("y.npy", replace_all(encode_npy(labels), "|u1", "|b1"));

  const auto report = lockstep_json(demo_command(sandbox, "22", {"x=" + x, "y=" + y, "epochs=60"}));
  CHECK(report["figures"]["held_out_accuracy"] >= 0.95);
  const NumpyNumbers found = load_npy_numbers(sandbox.path() / "out/probabilities.npy", kRows);
  const auto largest =
      std::ranges::max_element(std::span(columns).first(kRows)) - std::span(columns).begin();
  CHECK(found.values.at(largest) > 0.99);

  const std::string reversed = sandbox.write(
      "big.npy",
      replace_all(encode_npy({ScalarType::u32, {1}, {{}, {}, std::byte{1}, std::byte{2}}}), "<u4",
                  ">u4"));
  CHECK(load_npy_numbers(reversed, 1).values == std::vector{258.0});
}

TEST_CASE("bad data is refused, with the place and the remedy", "[demo]") {
  const Sandbox sandbox;
  std::vector<double> table(36);
  std::iota(table.begin(), table.end(), 0.0);
  const std::vector<double> labels{0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1};
  const std::string good_x = npy({12, 3}, table);
  const std::string good_y = npy({12}, labels);
  const auto said = [&](const std::string& x, const std::string& y, const char* more = "epochs=1") {
    return refusal(sandbox, "22",
                   {"x=" + sandbox.write("x.npy", x), "y=" + sandbox.write("y.npy", y), more});
  };
  const auto with = [](std::vector<double> values, double value) {
    values[7] = value;
    return values;
  };

  CHECK_SAYS(said(npy({3, 12}, table), good_y), "transpose");
  CHECK_SAYS(said(npy({18, 2}, table), good_y), "one label for each row");
  CHECK_SAYS(said(npy({12, 3, 1}, table), good_y), "(12, 3, 1)");
  CHECK_SAYS(said(good_y, good_x), "right way round");
  CHECK_SAYS(said(npy({}, {1}), good_y), "must be a table");
  CHECK_SAYS(said(npy({2}, {1, 2}), npy({2}, {0, 1})), "10 to 2,000,000 samples");
  CHECK_SAYS(said(npy({12, 3}, with(table, std::nan(""))), good_y), "nan in row 2, column 1");
  CHECK_SAYS(said(npy({12, 3}, with(table, -HUGE_VAL)), good_y), "must be finite");
  CHECK_SAYS(said(good_x, npy({12}, with(labels, -1))), "-1 at index 7");
  CHECK_SAYS(said(good_x, npy({12}, with(labels, std::nan("")))), "nan at index 7");
  CHECK_SAYS(said(good_x, npy({12}, std::vector<double>(12))), "both 0 and 1");
  CHECK_SAYS(said(good_x, good_y, "degree=2"), "needs two columns");
  CHECK_SAYS(said(good_x.substr(0, good_x.size() - 1), good_y), "cut off");
  CHECK_SAYS(said(npy({0, 3}, {}), good_y), "empty");
  CHECK_SAYS(said(replace_all(good_x, "<f8", "<c8"), good_y), "Save a.real");
  CHECK_SAYS(said("1,2,3\n", good_y), "not a .npy file");
  CHECK_SAYS(refusal(sandbox, "22", {"x=x.npy"}), "two files");
}

}  // namespace lockstep::test::demos
