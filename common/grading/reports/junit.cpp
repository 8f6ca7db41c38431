#include <fmt/core.h>

#include "grading/reports/reports.hpp"
#include "support/markup.hpp"

namespace lockstep::grading {
namespace {

struct TestCounts {
  int tests = 0;
  int failures = 0;
  int errors = 0;

  void add(const Mark& mark) {
    ++tests;
    if (mark.status != Status::pass) ++(mark.judged() ? failures : errors);
  }
  [[nodiscard]] std::string attributes() const {
    return fmt::format(R"(tests="{}" failures="{}" errors="{}")", tests, failures, errors);
  }
};

/// A skip is an error here, since CI services count <skipped> as a success.
std::string test_case(const Gradebook& book, const Student& student, const Mark& mark) {
  const std::string start =
      fmt::format(R"(    <testcase classname="{}" name="{} {}")", html_text(student.name),
                  html_text(book.lessons[mark.lesson].folder), words(mark.backend).id);
  if (mark.status == Status::pass) return start + "/>\n";
  return fmt::format("{0}>\n      <{1} type=\"{2}\" message=\"{3}\">{4}</{1}>\n    </testcase>\n",
                     start, mark.judged() ? "failure" : "error",
                     mark.attempted ? name_of(mark.status) : "not-handed-in",
                     html_text(mark.reason), html_text(mark.feedback));
}

}  // namespace

std::string gradebook_junit(const Gradebook& book) {
  TestCounts all;
  std::string suites;
  for (const Student& student : book.students) {
    TestCounts counts;
    std::string cases;
    for (const Mark* mark : book.counted_marks(student)) {
      counts.add(*mark);
      all.add(*mark);
      cases += test_case(book, student, *mark);
    }
    const Score score = book.score_of(student);
    suites += fmt::format(R"(  <testsuite name="{}" {}>
    <properties>
      <property name="points" value="{}"/>
      <property name="max_points" value="{}"/>
      <property name="seed" value="{}"/>
      <property name="late" value="{}"/>
    </properties>
{}  </testsuite>
)",
                          html_text(student.name), counts.attributes(), score.points,
                          score.max_points, book.seed, student.late, cases);
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"lockstep\" "
      "{}>\n{}</testsuites>\n",
      all.attributes(), suites);
}

}  // namespace lockstep::grading
