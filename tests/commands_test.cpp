// The commands about lessons, run as a learner runs them.

#include "helpers.hpp"

namespace lockstep::test::commands {

struct Terminal {
  Sandbox sandbox;

  [[nodiscard]] Words here(Words arguments) const {
    arguments.insert(arguments.end(), {"--workspace", sandbox.path()});
    return arguments;
  }
  void edit(const std::string& file, std::string_view text) const {
    lockstep({"init", sandbox.path()});
    sandbox.write("01-buffer-transfer/" + file, text);
  }
  [[nodiscard]] nlohmann::json check(const std::string& backend) const {
    return lockstep_json(here({"check", "1", "--backend", backend}))["results"].at(0);
  }
};

std::string solution(const std::string& file) {
  return read_text(source_folder() / "solutions/01-buffer-transfer" / file);
}

const std::map<std::string, std::string> kFiles{
    {"opencl", "copy.cl"}, {"cuda", "copy.cu"}, {"vulkan", "copy.comp"}};

TEST_CASE_METHOD(Terminal, "without a terminal, bare lockstep makes the workspace and checks once",
                 "[commands]") {
  const CommandResult result = lockstep({"--workspace", sandbox.path() / "new"});
  CHECK(result.exit_code == 1);
  CHECK_SAYS(result.output, "Lesson 1: ");
  CHECK_SAYS(result.output, "0 passed, 3 failed");
  CHECK_FALSE(contains(result.output, "\x1b"));
  CHECK(fs::exists(sandbox.path() / "new/04-reduction/README.md"));
}

TEST_CASE_METHOD(Terminal, "a kernel saved on Windows passes like a clean one", "[commands]") {
  for (const auto& [backend, file] : kFiles) {
    edit(file, "\xEF\xBB\xBF" + replace_all(solution(file) + "// caf\xE9, café", "\n", "\r\n"));
    const auto result = check(backend);
    INFO(result["reason"]);
    CHECK(result["status"] == "pass");
    CHECK(result["lesson"] == "buffer-transfer");
    CHECK(result["inspected"] == true);
  }
  CHECK_SAYS(lockstep(here({"list"})).output, "] 1 of ");
  CHECK_SAYS(lockstep(here({"show"})).output, "2. ");
}

TEST_CASE_METHOD(Terminal, "a compiler's error names the learner's file and line", "[commands]") {
  for (const auto& [backend, file] : kFiles) {
    const std::string text = replace_all(solution(file), "source[i]", "sorce[i]");
    edit(file, text);
    const auto finding = check(backend)["findings"].at(0);
    CHECK(finding["kind"] == "compile-error");
    CHECK(finding["file"] == (sandbox.path() / "01-buffer-transfer" / file).string());
    CHECK_SAYS(split(text, '\n').at(finding["line"].get<std::size_t>() - 1), "sorce");
  }
}

TEST_CASE_METHOD(Terminal, "an endless loop is a timeout, with its line", "[commands]") {
  edit("copy.cu",
       "__global__ void copy(const float*, float*, unsigned n) {\n  for (unsigned i = n; i >= 0; "
       "--i) {}\n}");
  const auto result = check("cuda");
  CHECK(result["status"] == "timeout");
  CHECK(result["findings"].at(0)["line"] == 2);
}

TEST_CASE_METHOD(Terminal, "a kernel that is gone, renamed, empty or in UTF-16 is named as such",
                 "[commands]") {
  edit("Copy.CU", solution("copy.cu"));
  fs::remove(sandbox.path() / "01-buffer-transfer/copy.cu");
  CHECK_SAYS(check("cuda")["reason"].get<std::string>(),
             "copy.cu is missing. There is a Copy.CU beside it");
  CHECK(lockstep(here({"doctor", "--backend", "cuda"})).exit_code == 3);
  CHECK_SAYS(lockstep({"init", sandbox.path()}).output, "Restored");
  edit("copy.cu", "");
  CHECK_SAYS(check("cuda")["reason"].get<std::string>(), "is empty");
  edit("copy.cu", std::string("\xFF\xFE/\0/\0", 6));
  CHECK_SAYS(check("cuda")["reason"].get<std::string>(), "Save it as UTF-8");
}

TEST_CASE_METHOD(Terminal, "a seed repeats the inputs, and no seed gives fresh ones",
                 "[commands]") {
  const auto reason = [&](const std::string& seed) {
    return lockstep_json(
        here({"check", "1", "--backend", "cuda", "--seed", seed}))["results"][0]["reason"];
  };
  const auto first = lockstep_json(here({"check", "1", "--backend", "cuda"}));
  CHECK(reason(first["seed"].dump()) == first["results"][0]["reason"]);
  CHECK(reason("1") != reason("2"));
  // Seeds are short, so one pair in very many is equal by chance.
  const auto differs = [&] {
    const auto next = lockstep_json(here({"check", "1", "--backend", "cuda"}));
    return next["seed"] != first["seed"] &&
           next["results"][0]["reason"] != first["results"][0]["reason"];
  };
  CHECK((differs() || differs()));
}

TEST_CASE_METHOD(Terminal, "hints come one at a time, in the learner's language", "[commands]") {
  CHECK_FALSE(contains(lockstep(here({"hint", "1"})).output, "Hint 2"));
  const std::string second = lockstep(here({"hint", "1", "--backend", "CUDA"})).output;
  CHECK_SAYS(second, "blockIdx.x");
  CHECK_FALSE(contains(second, "get_global_id"));
  CHECK_SAYS(lockstep(here({"solution", "1", "--backend", "opencl"})).output, solution("copy.cl"));
}

TEST_CASE_METHOD(Terminal, "bad usage exits with 2, and says what to do", "[commands]") {
  const std::vector<std::pair<Words, std::string>> cases{
      {{"check", "reductoin"}, "Did you mean reduction?"},
      {{"chek"}, "Did you mean check?"},
      {{"check", "--backend", "metal"}, "Choose opencl, cuda or vulkan"},
      {{"check", "--seed", "-1"}, "not a whole number"},
      {{"check", "--timeout", "0"}, "--timeout"},
      {{"reset"}, "name the lesson"},
      {{"list", "--course", "/nowhere"}, "has no course.so"}};
  for (const auto& [arguments, remedy] : cases) {
    const CommandResult result = lockstep(here(arguments));
    CHECK(result.exit_code == 2);
    CHECK_SAYS(result.errors, remedy);
  }
  CHECK_SAYS(lockstep({"check", "--workspace", sandbox.path() / "typo"}).errors, "lockstep init");
}

TEST_CASE("a missing driver is a skip with a remedy, and breaks nothing else", "[commands]") {
  const auto without_drivers = [](Words arguments) {
    arguments.insert(arguments.begin(),
                     {"env", "OCL_ICD_VENDORS=/nowhere", "VK_ICD_FILENAMES=/nowhere", program()});
    return run_command(arguments);
  };
  const CommandResult all = without_drivers({"check", "1", "--solutions"});
  CHECK_SAYS(all.output, "1 passed, 0 failed, 2 skipped");
  CHECK(without_drivers({"check", "1", "--solutions", "--backend", "vulkan"}).exit_code == 3);
  const CommandResult doctor = without_drivers({"doctor"});
  CHECK(doctor.exit_code == 3);
  CHECK_SAYS(doctor.output, "pocl-opencl-icd");
  CHECK_SAYS(doctor.output, "mesa-vulkan-drivers");
}

TEST_CASE("list, devices and doctor describe a working installation", "[commands]") {
  const auto lessons = lockstep_json({"list"})["lessons"];
  CHECK(lessons.size() == sorted_entries(source_folder() / "lessons").size());
  CHECK(lessons[3]["name"] == "reduction");
  CHECK(lessons[3]["number"] == 4);
  CHECK(lockstep_json({"devices"})["devices"].size() >= 5);
  CHECK(lockstep_json({"doctor"})["exit"] == 0);
}

}  // namespace lockstep::test::commands
