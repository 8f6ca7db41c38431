// What `check` tells a learner whose answer has a slip that the language allows.

#include "helpers.hpp"

namespace lockstep::test::slips {

/// Lesson 1 with one edit to its solution.
class Answer {
 public:
  Answer(const std::string& file, const std::string& old, const std::string& replacement)
      : backend_(file.ends_with(".cu") ? "cuda" : "opencl") {
    const std::string solution = read_text(source_folder() / "solutions/01-buffer-transfer" / file);
    REQUIRE(contains(solution, old));
    lockstep({"init", sandbox_.path()});
    sandbox_.write("01-buffer-transfer/" + file, replace_all(solution, old, replacement));
  }

  [[nodiscard]] std::string text() const { return lockstep(command()).output; }
  [[nodiscard]] nlohmann::json result() const { return lockstep_json(command())["results"].at(0); }

 private:
  [[nodiscard]] Words command() const {
    return {"check",         "1",         "--backend", backend_, "--workspace",
            sandbox_.path(), "--timeout", "120"};
  }

  Sandbox sandbox_;
  std::string backend_;
};

constexpr const char* kCopy = "target[i] = source[i];";

TEST_CASE("a compiler's warning comes before the fault that it causes", "[cases]") {
  const std::string text = Answer("copy.cu", "if (i < n)", "if (i < n);").text();
  CHECK_SAYS(text, "out of bounds");
  CHECK(text.find("warning: a semicolon") < text.find("out of bounds"));
}

TEST_CASE("a warning is named as the likely cause of a wrong result", "[cases]") {
  const auto result = Answer("copy.cu", kCopy, "target[i] = source[i] * (i / float(i));").result();
  CHECK(result["findings"].at(0)["kind"] == "wrong-result");
  CHECK_SAYS(result["reason"].get<std::string>(), "a NaN is born");
}

TEST_CASE("a warning is shown, and does not fail a right answer", "[cases]") {
  const std::string text =
      Answer("copy.cu", kCopy, "{ source[i] == 0; target[i] = source[i]; }").text();
  CHECK_SAYS(text, "1 passed");
  CHECK_SAYS(text, "warning: the result of this comparison is not used");
}

TEST_CASE("a race that only the large case has is found", "[cases]") {
  const auto result =
      Answer("copy.cu", kCopy,
             "{ target[i] = source[i]; if (n > 500000 && i == 1) target[0] = target[0]; }")
          .result();
  CHECK(result["findings"].at(0)["kind"] == "race");
}

TEST_CASE("a lesson's kernel may use extern __shared__", "[cases]") {
  const Answer answer(
      "copy.cu", kCopy,
      "{ extern __shared__ float s[]; s[threadIdx.x] = source[i]; target[i] = s[threadIdx.x]; }");
  CHECK(answer.result()["status"] == "pass");
}

TEST_CASE("a kernel cannot show the inspector other code than the device", "[cases]") {
  const auto guarded_by = [](const std::string& macro) {
    return Answer("copy.cl", kCopy,
                  fmt::format("{{\n#ifdef {}\n  return;\n#endif\n  {} }}", macro, kCopy))
        .result();
  };
  CHECK_SAYS(guarded_by("__x86_64__")["reason"].get<std::string>(), "depends on `__x86_64__`");
  CHECK(guarded_by("DEBUG")["status"] == "pass");
}

}  // namespace lockstep::test::slips
