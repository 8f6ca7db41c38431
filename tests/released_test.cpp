// What version 0.1 stored still opens whole. released/README.md lists the files.

#include "course/output_folder.hpp"
#include "grading/journal.hpp"
#include "helpers.hpp"
#include "timing/tunings.hpp"

namespace lockstep::test::released {

/// A copy of the files, since opening some of them changes them.
struct Stored : Sandbox {
  Stored() { fs::copy(source_folder() / "tests/released", path(), fs::copy_options::recursive); }

  [[nodiscard]] nlohmann::json json_in(const std::string& name) const {
    return nlohmann::json::parse(read_text(path() / name));
  }
};

/// Whether `now` has every value of `then`, under the same keys. It may have more keys.
bool keeps(const nlohmann::json& now, const nlohmann::json& then) {
  return std::ranges::all_of(nlohmann::json::diff(then, now),
                             [](const nlohmann::json& change) { return change["op"] == "add"; });
}

TEST_CASE_METHOD(Stored, "a workspace keeps its passes, hints, tunings and kernels", "[released]") {
  const fs::path workspace = path() / "workspace";
  const nlohmann::json progress = json_in("workspace/progress.json");
  const std::string kernel = read_text(workspace / "01-buffer-transfer/copy.cu");
  CHECK(lockstep({"init", workspace}).exit_code == 0);
  CHECK(lockstep({"check", "1", "--backend", "cuda", "--workspace", workspace}).exit_code == 0);
  CHECK(keeps(json_in("workspace/progress.json"), progress));
  CHECK(read_text(workspace / "01-buffer-transfer/copy.cu") == kernel);
  CHECK(lockstep({"check", "5", "--backend", "opencl", "--workspace", workspace}).exit_code == 0);
  CHECK_SAYS(lockstep({"hint", "4", "--workspace", workspace}).output, "Hint 3");

  const Tunings tunings =
      TuningFile(workspace, [](const std::string& notice) { FAIL(notice); }).read();
  REQUIRE(tunings.size() == 1);
  CHECK(tunings.begin()->first.version == "yours");
  CHECK(tunings.begin()->second.at("items") == 32);
}

TEST_CASE_METHOD(Stored, "a benchmark's rows can all be compared with today's", "[released]") {
  const std::string today =
      write("today.json",
            lockstep({"bench", "2", "--quick", "--size", "1000", "--backend", "opencl", "--json"})
                .output);
  const nlohmann::json compared = lockstep_json({"compare", path() / "bench.json", today});
  CHECK(compared["rows"].size() > 8);
  CHECK(compared["only_in_a"] == 0);
  const nlohmann::json row = json_in("today.json")["results"][0];
  const nlohmann::json old_row = json_in("bench.json")["results"][0];
  for (const auto& [key, value] : old_row.items()) CHECK(row.contains(key));
}

TEST_CASE_METHOD(Stored, "a grading run merges unchanged, and its journal gives its marks",
                 "[released]") {
  CHECK(keeps(lockstep_json({"merge", path() / "grading.json"}), json_in("grading.json")));

  const grading::Journal journal(path() / "grading.journal");
  CHECK(journal.seed() == 7U);
  CHECK(journal.find("41a6f7c793b3e5bc").value_or(grading::Mark{}).status == Status::pass);
  CHECK_SAYS(journal.find("4bc9b0e393d3d1b2").value_or(grading::Mark{}).feedback, "out of bounds");
}

TEST_CASE_METHOD(Stored, "a demo still knows which files are its own", "[released]") {
  write("demo/u.npy", "changed by the learner");
  OutputFolder folder(path() / "demo");
  CHECK(folder.write("history.csv", "new").filename() == "history.csv");
  CHECK(folder.write("u.npy", "new").filename() == "u-2.npy");
}

}  // namespace lockstep::test::released
