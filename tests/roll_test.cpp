#include "grading/roll/roll.hpp"

#include "grading/roll/matching.hpp"
#include "helpers.hpp"
#include "support/errors.hpp"

namespace lockstep::test::rolls {

struct Marked {
  std::string sheet;
  std::string said;
};

/// Each student has passed one lesson of 2.5 points.
Marked marked(const std::string& roll, const std::vector<grading::Student>& students,
              const std::string& column = {}) {
  grading::Gradebook book{
      .lessons = {{.points = 2.5}}, .backends = {Backend::cuda}, .students = students};
  for (grading::Student& student : book.students) student.marks = {{.status = Status::pass}};
  const Sandbox folder;
  Marked result;
  const std::string sheet =
      match_with_roll(book, grading::Roll(folder.write("roll.csv", roll), column),
                      [&](const std::string& text) { result.said += text; });
  result.sheet = read_text(folder.write("marked.csv", sheet));
  return result;
}

TEST_CASE("Canvas's gradebook is read however a spreadsheet saved it", "[roll]") {
  const std::string roll = GENERATE(
      as<std::string>(),
      "Student,ID,Section,Lab (9),Final Score\n,,,Manual Posting,\nPoints Possible,,,2.50,(read "
      "only)\n\"Müller, Zoë\",12345,A,,\nBo,7,A,EX,\n\"Student, Test\",99,A,,\n",
      "\xEF\xBB\xBFsep=;\r\nMy class;;;\r\n;;;\r\nStudent;ID;Section;Lab (9);;\r\nPoints "
      "Possible;;;2,50\r\nMüller, Zoë; 12345,0 ;A\r\n\r\nBo;7;A;EX\r\n",
      "\tStudent\tID\tSection\tLab (9)\r\tM\xFCller, Zo\xEB\t12,345\tA\t\r\tBo\t7\tA\tEX");
  CHECK(marked(roll, {{.name = "mullerzoe", .id = "12345"}, {.name = "bo", .id = "7"}}).sheet ==
        "Student,ID,Section,Lab (9)\nPoints Possible,,,2.5\n\"Müller, "
        "Zoë\",12345,A,2.5\nBo,7,A,EX\n");
}

TEST_CASE("marks are scaled to the points that Canvas expects", "[roll]") {
  CHECK(marked("Student,ID,Section,Lab (9)\nPoints Possible,,,\"1,000.00\"\nAda,1,A,\n",
               {{.name = "ada", .id = "1"}})
            .sheet.ends_with("Ada,1,A,1000\n"));
}

TEST_CASE("an assignment that has marks is filled only when it is named", "[roll]") {
  const std::string roll = "Student,ID,Section,Lab (9)\nAda,1,A,2\n";
  const std::vector<grading::Student> ada{{.name = "ada", .id = "1"}};
  CHECK(marked(roll, ada).sheet.starts_with("Student,ID,Section,Lockstep\n"));
  CHECK(marked(roll, ada, "lab").sheet.ends_with("Lab (9)\nPoints Possible,,,2.5\nAda,1,A,2.5\n"));
}

TEST_CASE("Moodle's worksheet keeps its columns, and a namesake gets nobody's mark", "[roll]") {
  const std::string heading =
      "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)\n";
  const Marked result = marked(
      heading +
          "Participant 5,=Ada,Submitted,,100.00,-\nParticipant 6,Bo,No submission,,100.00,-\n",
      {{.name = "Ada", .id = "5"}, {.name = "Bo", .id = "66"}});
  CHECK(result.sheet == heading +
                            "Participant 5,\"'=Ada\",Submitted,100,100.00,-\nParticipant 6,Bo,No "
                            "submission,,100.00,-\n");
  CHECK_SAYS(result.said, "not in the file to import: Bo.");
  CHECK_SAYS(result.said, "scaled");
}

TEST_CASE("without the platform's ids, logins and names match", "[roll]") {
  CHECK(marked("First name,Last name,ID number,Email "
               "address\nZoë,Müller,5,z@x.edu\nAda,L,6,ada-l@x.edu\nBo,B,7,b@x.edu\n",
               {{.name = "Muller Zoe", .id = "7"}, {.name = "week-1-ada-l"}})
            .sheet ==
        "First name,Last name,ID number,Email "
        "address,Lockstep\nZoë,Müller,5,z@x.edu,2.5\nAda,L,6,ada-l@x.edu,2.5\nBo,B,7,b@x.edu,\n");
}

TEST_CASE("Moodle's gradebook gets no new column if it has an unmarked assignment", "[roll]") {
  const std::string heading =
      "First name,Last name,Quiz: Maths (Real),Assignment: Lab (Real),Course total (Real)\n";
  CHECK(marked(heading + "Ada,L,3.00,-,-\n", {{.name = "Ada L", .id = "7"}}).sheet ==
        heading + "Ada,L,3.00,2.5,-\n");
}

TEST_CASE("a roll that cannot be trusted is refused", "[roll]") {
  CHECK_THROWS_AS(marked(GENERATE("", "a,b\n1,2\n", "ID,Name\n1,A\n1,B\n", "ID,Name\n1.2E+11,A\n",
                                  "ID,Name\n1,\"A\n2,B\n",
                                  "Identifier,Grade,Maximum Grade\nParticipant 1,,#REF!\n"),
                         {}),
                  InputError);
}

}  // namespace lockstep::test::rolls
