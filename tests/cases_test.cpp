// Kernels with known verdicts, which are model-labelled. Each file in cases/ has
//   // expect: clean            or    // expect: KIND LINE,LINE   (any of the lines will do)
// and may have
//   // also: KIND LINE,LINE     a further error or warning, for a kernel that has two faults
//   // says: TEXT               words of the finding
//   // repair: OLD => NEW       an edit that gives its twin, which has no error and no warning
//   // result: ARG v0 v1 ...    the first values of a buffer.

#include "course/npy.hpp"
#include "helpers.hpp"

namespace lockstep::test::cases {

bool names_a_line(const nlohmann::json& finding, const Words& lines) {
  nlohmann::json places = finding["related"];
  places.push_back(finding);
  return std::any_of(places.begin(), places.end(), [&](const nlohmann::json& place) {
    return std::count(lines.begin(), lines.end(), place["line"].dump()) > 0;
  });
}

bool is_as_stated(const nlohmann::json& finding, const Words& stated) {
  return stated.size() > 1 && finding["kind"] == stated[0] &&
         names_a_line(finding, split(stated[1], ','));
}

void check_result(const nlohmann::json& report, const Words& result) {
  const auto buffer =
      std::find_if(report["buffers"].begin(), report["buffers"].end(),
                   [&](const nlohmann::json& each) { return each["arg"].dump() == result[0]; });
  REQUIRE(buffer != report["buffers"].end());
  for (std::size_t i = 1; i < result.size(); ++i) {
    const auto& got = (*buffer)["head"].at(i - 1);
    const double wanted = std::stod(result[i]);
    CHECK(std::abs(got.get<double>() - wanted) <=
          (got.is_number_float() ? 1e-6 + (1e-5 * std::abs(wanted)) : 0));
  }
}

void check_repair(const fs::path& file, const std::string& text) {
  const std::string repair = join(directive(text, "repair"), " ");
  if (repair.empty()) return;
  const std::size_t arrow = repair.find(" => ");
  const std::size_t at = text.find(repair.substr(0, arrow));
  REQUIRE(at < text.find("// launch:"));
  const Sandbox sandbox;
  const std::string twin = sandbox.write(
      file.filename(), std::string(text).replace(at, arrow, repair.substr(arrow + 4)));
  const auto report = lockstep_json({"inspect", twin, "--timeout", "120"});
  for (const nlohmann::json& finding : report["findings"]) {
    INFO("in the repaired twin: " << finding["message"]);
    CHECK(finding["severity"] == "advice");
  }
}

TEST_CASE("each kernel gets its known verdict", "[cases]") {
  const std::vector<fs::path> files = sorted_entries(source_folder() / "tests" / "cases");
  REQUIRE(files.size() > 100);
  for (const fs::path& file : files) {
    const std::string text = read_text(file);
    const Words expected = directive(text, "expect");
    const auto report = lockstep_json({"inspect", file, "--timeout", "120"});
    INFO(file << '\n' << report["findings"].dump(2));
    const std::optional<FindingKind> kind = finding_kind_named(expected.at(0));
    REQUIRE((kind || expected[0] == "clean"));
    CHECK(report["exit"] == (kind && is_error(*kind) ? 1 : 0));
    if (kind) {
      CHECK(std::any_of(report["findings"].begin(), report["findings"].end(),
                        [&](const nlohmann::json& finding) {
                          return is_as_stated(finding, expected) &&
                                 contains(finding["message"].get<std::string>(),
                                          join(directive(text, "says"), " "));
                        }));
    }
    const Words also = directive(text, "also");
    for (const nlohmann::json& finding : report["findings"]) {
      INFO("a finding that is not expected: " << finding["message"]);
      CHECK((finding["severity"] == "advice" || is_as_stated(finding, expected) ||
             is_as_stated(finding, also)));
    }
    check_repair(file, text);
    const Words result = directive(text, "result");
    if (result.empty()) continue;
    check_result(report, result);
    check_result(lockstep_json({"run", file, "--device", "emulator"}), result);
  }
}

/// Every buffer after running `file` in one way.
std::vector<NumpyArray> buffers_after(const fs::path& file, Words command,
                                      const std::vector<std::size_t>& indices) {
  const Sandbox sandbox;
  const auto saved = [&](std::size_t index) {
    return (sandbox.path() / fmt::format("{}.npy", index)).string();
  };
  command.insert(command.end(), {file, "--subgroup-size", "8", "--timeout", "120"});
  for (const std::size_t index : indices)
    command.insert(command.end(), {"--save", fmt::format("{}={}", index, saved(index))});
  const CommandResult result = lockstep(command);
  INFO(result.output << result.errors);
  REQUIRE(result.exit_code == 0);
  std::vector<NumpyArray> buffers;
  buffers.reserve(indices.size());
  for (const std::size_t index : indices) buffers.push_back(load_npy(saved(index), 1 << 28));
  return buffers;
}

template <class T>
std::string first_difference(const NumpyArray& driver, const NumpyArray& emulator,
                             double tolerance) {
  for (std::size_t i = 0; i < driver.bytes.size() / sizeof(T); ++i) {
    const T theirs = reinterpret_cast<const T*>(driver.bytes.data())[i];
    const T ours = reinterpret_cast<const T*>(emulator.bytes.data())[i];
    bool agree = theirs == ours;
    if constexpr (std::is_floating_point_v<T>) {
      agree = agree || (std::isnan(theirs) && std::isnan(ours)) ||
              (std::isfinite(theirs) &&
               std::abs(theirs - ours) <= tolerance * std::max<double>(1, std::abs(theirs)));
    }
    if (!agree)
      return fmt::format("element {} is {} on the driver and {} on the emulator", i, theirs, ours);
  }
  return {};
}

TEST_CASE("the emulator agrees with PoCL and lavapipe on the built-in functions",
          "[differential]") {
  const std::vector<fs::path> files = sorted_entries(source_folder() / "tests" / "differential");
  REQUIRE(files.size() > 10);
  for (const fs::path& file : files) {
    INFO(file);
    const Words stated = directive(read_text(file), "tolerance");
    const double tolerance = stated.empty() ? 0 : std::stod(stated[0]);
    std::vector<std::size_t> indices;
    const auto report = lockstep_json({"run", file, "--device", "cpu", "--timeout", "120"});
    for (const auto& buffer : report["buffers"]) indices.push_back(buffer["arg"]);
    REQUIRE_FALSE(indices.empty());

    const auto driver = buffers_after(file, {"run", "--device", "cpu"}, indices);
    for (const Words& command : {Words{"run", "--device", "emulator"}, Words{"inspect"}}) {
      const auto emulator = buffers_after(file, command, indices);
      for (std::size_t i = 0; i < indices.size(); ++i) {
        INFO(command[0] << ", argument " << indices[i]);
        const std::string difference = visit_type(driver[i].type, [&]<class T>(T) {
          return first_difference<T>(driver[i], emulator[i], tolerance);
        });
        INFO(difference);
        CHECK(difference.empty());
      }
    }
  }
}

}  // namespace lockstep::test::cases
