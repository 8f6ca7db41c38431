#include <bit>
#include <numeric>

#include "check/comparison.hpp"
#include "check/mutations.hpp"
#include "check/verifier.hpp"
#include "compute/memory.hpp"
#include "course/accuracy.hpp"
#include "findings/compiler_log.hpp"
#include "helpers.hpp"

namespace lockstep::test::judging {

using Floats = std::vector<float>;
const float kPoison = std::bit_cast<float>(kPoisonWord);

/// What the learner is told if `y` should be 1, 2, ... 12, in 3 rows of 4, and `x` stay {5}.
std::string message_for(const Floats& y, float x = 5) {
  Problem problem({}, 1);
  problem.input("x", Floats{5});
  std::vector<double> reference(12);
  std::iota(reference.begin(), reference.end(), 1);
  problem.expect(problem.output<float>("y", 12), reference, {1e-3})
      .in_rows_of(4)
      .suspect(std::vector<double>(12, 77), "The usual slip.");
  Results results;
  for (const Floats& values : {Floats{x}, y}) {
    const auto bytes = std::as_bytes(std::span(values));
    results.contents.emplace_back(bytes.begin(), bytes.end());
  }
  const std::optional<Finding> wrong = judge(problem, results);
  return wrong ? wrong->message() : "pass";
}

Floats right_except(std::size_t first, std::size_t count, float value) {
  Floats y{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  std::fill_n(y.data() + first, count, value);
  return y;
}

TEST_CASE("a result passes only within its bound, and with its inputs unchanged", "[judging]") {
  CHECK(message_for(right_except(0, 1, 1.0009F)) == "pass");
  CHECK_SAYS(message_for(right_except(0, 1, 1.002F)),
             "off by 0.002, where rounding explains 0.001");
  CHECK_SAYS(message_for(right_except(5, 1, std::nanf(""))),
             "y[5] (row 1, column 1) should be 6, but is nan");
  CHECK_SAYS(message_for(right_except(5, 1, INFINITY)), "NaN or infinite");
  CHECK_SAYS(message_for(right_except(0, 0, 0), 6), "the input `x` was changed");
}

TEST_CASE("a wrong result is told by its pattern", "[judging]") {
  CHECK_SAYS(message_for(right_except(9, 3, kPoison)), "Only the last 3 elements are unwritten.");
  CHECK_SAYS(message_for(right_except(4, 8, kPoison)),
             "Everything after the first 4 elements is unwritten.");
  CHECK_SAYS(message_for(right_except(0, 12, kPoison)), "All 12 elements are unwritten.");
  CHECK_SAYS(message_for(right_except(0, 2, 0)), "Every wrong element is zero.");
  CHECK_SAYS(message_for(right_except(5, 2, 77)),
             "in rows 1 to 1 and columns 1 to 2. The usual slip.");
  CHECK_SAYS(message_for({1, 5, 9, 2, 6, 10, 3, 7, 11, 4, 8, 12}), "transpose of the answer");
  CHECK_SAYS(message_for({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}), "one place to the right");
  CHECK_SAYS(message_for({2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24}), "2 times the answer");
}

TEST_CASE("a problem that expects nothing cannot be passed", "[judging]") {
  CHECK_THROWS_AS(judge(Problem({}, 1), {}), std::logic_error);
}

TEST_CASE("an ulp is the gap to the next float", "[judging]") {
  Random random(7);
  for (int i = 0; i < 1000; ++i) {
    const float x = std::ldexp(random.between(1.0F, 2.0F), random.between(-100, 100));
    REQUIRE(ulp<float>(x) == double{std::nextafter(x, INFINITY)} - x);
  }
}

TEST_CASE("each compiler's errors point at the learner's file and line", "[judging]") {
  for (const char* log : {"<stdin>:12:5: error: oops\n  code\n  ^", "error: <stdin>:12:5: oops",
                          "<stdin>:12: error: oops\n1 error generated.",
                          "<stdin>(12): error: oops\n\n1 error detected"}) {
    const Finding finding = compile_error(log, "work/sum.cu").findings().at(0);
    CHECK(finding.place.file == "work/sum.cu");
    CHECK(finding.place.line == 12);
    CHECK(finding.label == "oops");
  }
  CHECK(compile_error("a log of no known form", "f").findings().at(0).label ==
        "a log of no known form");
}

TEST_CASE("a mutant that only a clock stops is not proved caught", "[judging]") {
  const auto is_caught = [](FindingKind kind, FindingCode code) {
    StepVerdict step;
    step.fail({{.kind = kind, .title = "it failed", .code = code}});
    return fails_when_run(step);
  };
  CHECK(is_caught(FindingKind::hang, FindingCode::endless_loop));
  CHECK_FALSE(is_caught(FindingKind::hang, FindingCode::time_limit));
  CHECK_FALSE(is_caught(FindingKind::compile_error, FindingCode::general));
}

TEST_CASE("mutants lose exactly one barrier or guard each", "[judging]") {
  const std::string text =
      "void f(int n) {\n  int last = n - 1;  // if (a < n) barrier();\n  if (i >= n || j < 0) "
      "return;\n"
      "  v = i + 1 < last ? x[i] : 0;\n  for (k = 0; k < n; ++k) __syncthreads();\n  if (t < "
      "stride) {}\n}\n";
  const std::vector<Mutant> guards = without_each_guard(text, {"n"});
  REQUIRE(guards.size() == 3);
  CHECK_SAYS(guards[0].text, "if ( false || j < 0) return;");
  CHECK_SAYS(guards[1].text, "if (i >= n || false ) return;");
  CHECK_SAYS(guards[2].text, "v = true ? x[i] : 0;");
  const std::vector<Mutant> barriers = without_each_barrier(text);
  REQUIRE(barriers.size() == 1);
  CHECK(barriers[0].name == "without the barrier on line 5");
  CHECK(with_empty_body(text, "f").value_or(Mutant{}).text == "void f(int n) {}\n");
}

}  // namespace lockstep::test::judging
