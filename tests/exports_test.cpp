// Made-up classes, as platforms export them and with the slips that students make.

#include "classroom.hpp"
#include "grading/intake/archive.hpp"
#include "grading/intake/host_code.hpp"
#include "grading/submission.hpp"
#include "support/errors.hpp"

namespace lockstep::test::exports {

using nlohmann::json;
using Files = std::map<std::string, std::string>;

std::string solved(const std::string& file) {
  return read_text(source_folder() / "solutions" / file);
}
std::string unsolved(const std::string& file) {
  return read_text(source_folder() / "kernels" / file);
}
std::string overrunning() { return replace_all(copy_kernel(), "if (i < n)", ""); }

std::string zipped(const Files& files) {
  const Sandbox folder;
  for (const auto& [name, text] : files) folder.write("in/" + name, text);
  REQUIRE(
      run_command({"env", "-C", folder.path() / "in", "zip", "-qr", "../out.zip", "."}).exit_code ==
      0);
  return read_bytes(folder.path() / "out.zip", std::size_t{1} << 30);
}

constexpr const char* kTestProgram = R"(
static void check(cudaError_t error) { if (error != cudaSuccess) std::cerr << "}" << '\n'; }
int main() {
  std::vector<float> values(100, 1);
  float* device;
  check(cudaMalloc(&device, 800));
  copy<<<1, 128>>>(device, device + 100, 100);
}
)";

struct Pupil {
  std::string name;
  Files files;
  double points = 0;
  /// Words that their notes must have.
  std::string note;
};

/// For lessons 1 and 2 in CUDA, with --partial.
std::vector<Pupil> pupils() {
  const std::string copy = copy_kernel();
  const std::string saxpy = solved("02-vector-ops/saxpy.cu");
  const std::string decay = solved("02-vector-ops/decay.cu");
  const std::string fast = solved("02-vector-ops/decay_fast.cu");
  return {
      {"loose",
       {{"copy.cu", copy}, {"saxpy.cu", saxpy}, {"decay.cu", decay}, {"decay_fast-1.cu", fast}},
       20,
       "decay_fast-1.cu, saxpy.cu were taken for 02-vector-ops"},
      {"twice", {{"copy.cu", overrunning()}, {"copy (1).cu", copy}}, 10, "Each copy of"},
      {"notepad",
       {{"Copy.cu.txt", "\xEF\xBB\xBF" + replace_all(copy, "\n", "\r\n")}},
       10,
       "was taken as"},
      {"nested",
       {{"hw.zip", zipped({{"inner.zip", zipped({{"Lesson 1/copy.cu", copy}})}})}},
       10,
       "hw.zip/inner.zip/Lesson 1/copy.cu"},
      {"older",
       {{"hw.zip", zipped({{std::string("old/") + kCopyFile, overrunning()},
                           {std::string("workspace/") + kCopyFile, copy}})}},
       10,
       "not the different copy in hw.zip/old/"},
      {"handout",
       {{"hw.zip",
         zipped({{std::string("kernels/") + kCopyFile, copy},
                 {"lessons/01-buffer-transfer/README.md", ""},
                 {"kernels/02-vector-ops/saxpy.cu", unsolved("02-vector-ops/saxpy.cu")}})}},
       10,
       "kernels/01-buffer-transfer/copy.cu was taken"},
      {"tester",
       {{"copy.cu", "#include <iostream>\n#include <vector>\n" + copy + kTestProgram}},
       10,
       "main()"},
      {"onefile",
       {{"homework.cu", copy + saxpy}, {"scratch.cu", "void f() {}"}},
       13.33,
       "such a file: scratch.cu"},
      {"partly",
       {{"saxpy.cu", saxpy}, {"decayFast.cu", fast}},
       6.67,
       "decayFast.cu, saxpy.cu were taken"},
      {"wrong", {{"copy.cu", overrunning()}}, 0, "was taken"},
      {"printed", {{"copy.cu.pdf", "%PDF"}}, 0, "any work in copy.cu.pdf"},
      {"broken", {{"hw.zip", "PK\x03\x04 and no more"}}, 0, "hw.zip was not unpacked"},
  };
}

TEST_CASE("each layout, packed or not, gets the marks of a fair instructor", "[exports]") {
  const auto [pattern, packed] =
      GENERATE(table<std::string, bool>({{"{0}_{1}_900{1}_{2}", true},
                                         {"Week 1/{0}_{1}_assignsubmission_file/{2}", false},
                                         {"{0}/{2}", false}}));
  Files files;
  int id = 100;
  for (const Pupil& pupil : pupils()) {
    ++id;
    for (const auto& [name, text] : pupil.files)
      files[fmt::format(fmt::runtime(pattern), pupil.name, id, name)] = text;
  }
  const Classroom room;
  if (packed) files = {{"submissions.zip", zipped(files)}};
  for (const auto& [name, text] : files) room.write("class/" + name, text);

  const json book = room.grade({"--no-sandbox", "--lessons", "2", "--partial"});
  CHECK(book["exit"] == 0);
  CHECK(book["format"] == 2);
  CHECK(book["students"].size() == pupils().size());
  for (const Pupil& pupil : pupils()) {
    INFO(pattern << ": " << pupil.name);
    CHECK(student_in(book, pupil.name)["points"] == pupil.points);
    CHECK_SAYS(student_in(book, pupil.name)["notes"].dump(), pupil.note);
  }
  CHECK(student_in(book, "wrong")["results"][0]["attempted"] == true);
  CHECK(student_in(book, "wrong")["results"][1]["attempted"] == false);
  CHECK_SAYS(student_in(book, "partly")["results"][1]["reason"].dump(), "decay.cu is missing");
  const CommandResult merged =
      run_command({program(), "merge", "--json", room.write("book.json", book.dump())});
  CHECK(json::parse(merged.output)["students"] == book["students"]);
}

TEST_CASE("a file whose name two lessons share goes to the one that it solves", "[exports]") {
  const Classroom room;
  room.write("class/ada_1_11_saxpy.cu", solved("02-vector-ops/saxpy.cu"));
  room.write("class/bob_2_21_saxpy-1.cu", solved("05-work-group-tuning/saxpy.cu"));
  room.write("class/bob_2_22_launch.toml", solved("05-work-group-tuning/launch.toml"));
  const json book = room.grade({"--no-sandbox", "--lessons", "2,5"});
  CHECK(student_in(book, "ada")["results"][1]["attempted"] == true);
  CHECK(student_in(book, "ada")["results"][2]["attempted"] == false);
  CHECK(student_in(book, "bob")["points"] == 10);
  CHECK_SAYS(book["said"].get<std::string>(), "nobody handed in 01-buffer-transfer");
  CHECK_SAYS(book["said"].get<std::string>(), "--course");
}

/// Reads a student's folder against the whole course, and runs nothing.
class WholeCourse : public Sandbox {
 public:
  WholeCourse() {
    for (const Lesson& lesson : course.lessons()) lessons.push_back(&lesson);
  }

  [[nodiscard]] grading::Submission read(const std::string& student) const {
    return read_submission({.name = student, .parts = {{path() / student}}},
                           grading::Recogniser(course, lessons), lessons,
                           {kBackends.begin(), kBackends.end()});
  }

  Catalogue course;
  std::vector<const Lesson*> lessons;
};

TEST_CASE("every answer of the course is found among loose files, and no starter is", "[exports]") {
  const WholeCourse room;
  std::map<fs::path, int> uploads;
  for (const Lesson* lesson : room.lessons) {
    for (const fs::path& starter : exercise_files(lesson->starters, lesson->languages)) {
      const fs::path name = starter.filename();
      room.write(fmt::format("keen/{}-{}{}", name.stem().string(), ++uploads[name],
                             name.extension().string()),
                 read_text(lesson->solutions / name));
      room.write(fmt::format("idle/{}/{}", lesson->folder, name.string()), read_text(starter));
    }
  }
  const grading::Submission keen = room.read("keen");
  const grading::Submission idle = room.read("idle");
  CHECK(idle.spare_files.empty());
  std::size_t exercise = 0;
  for (const Lesson* lesson : room.lessons) {
    for (const Backend backend : kBackends) {
      INFO(lesson->folder << " in " << words(backend).title);
      const auto answer = grading::solution_of(*lesson, backend).files;
      const bool is_found = !answer.empty() && std::ranges::count(keen.copies[exercise], answer,
                                                                  &grading::Work::files) > 0;
      CHECK(is_found == lesson->speaks(backend));
      CHECK(std::ranges::count(idle.copies[exercise++], true, &grading::Work::attempted) == 0);
    }
  }
}

TEST_CASE("late, wrong and missing work differ in every report, and pages are private",
          "[exports]") {
  const Classroom room;
  room.write("class/leeann_LATE_11_501_copy-1.cu", copy_kernel());
  room.write("class/leeann_12_502_copy.cu", overrunning() + "// not for others");
  room.write("class/idle_13_503_copy.cu", unsolved(kCopyFile));
  const std::string roll = room.write(
      "roll.csv",
      "Student,ID,SIS Login ID,Section,Week 0 (7),Week 1 (8)\n    Points Possible,,,,5,20\n"
      "\"Lee, Ann\",11,al,A,5,\n\"Lee, "
      "Ann\",12,al2,A,4,\nIdle,13,id,A,1,\n<b>Gone</b>,14,go,A,2,\n");
  const auto file = [&](const char* name) { return (room.path() / name).string(); };
  const Words options{"--no-sandbox", "--seed",      "3",           "--roll",      roll,
                      "--feedback",   file("pages"), "--csv",       file("g.csv"), "--junit",
                      file("g.xml"),  "--html",      file("g.html")};
  const CommandResult table = run_command(room.command(options));
  CHECK_SAYS(table.output, "Lee, Ann (late)");
  CHECK_SAYS(table.output, "Handed in nothing: <b>Gone</b>");
  CHECK(read_text(file("roll-marked.csv")) ==
        "Student,ID,SIS Login ID,Section,Week 1 (8)\nPoints Possible,,,,20\n"
        "\"Lee, Ann\",11,al,A,20\n\"Lee, Ann\",12,al2,A,0\nIdle,13,id,A,0\n<b>Gone</b>,14,go,A,\n");
  CHECK_SAYS(read_text(file("g.csv")),
             "\"Idle\",0,10,0,3,\"Not handed in: 01-buffer-transfer.\",\"13\",\n");
  CHECK_SAYS(read_text(file("g.csv")), "\"11\",late\n");
  CHECK_SAYS(read_text(file("g.xml")), "type=\"not-handed-in\"");

  CHECK(sorted_entries(file("pages")).size() == 4);
  CHECK_SAYS(read_text(file("pages/Lee_Ann_12.html")), "out of bounds");
  const std::string page = read_text(file("pages/Lee_Ann_11.html"));
  CHECK_SAYS(page, "Handed in late");
  CHECK_FALSE((contains(page, "out of bounds") || contains(page, "Idle")));
  CHECK_FALSE(contains(read_text(file("pages/_b_Gone_b_14.html")), "<b>"));

  const std::string overview = read_text(file("g.html"));
  CHECK(run_command(room.command(options)).output == table.output);
  CHECK(read_text(file("g.html")) == overview);
}

TEST_CASE("an archive is unpacked inside its folder, and within its allowance", "[exports]") {
  const Sandbox place;
  const fs::path out = place.path() / "a" / "out";
  const auto open = [&](const std::string& archive, grading::Allowance allowance) {
    grading::unpack(archive, out, allowance, [](const fs::path&) { return true; });
  };
  place.write("in/copy.cu", "kernel");
  fs::create_symlink(place.path(), place.path() / "in" / "link");
  const std::string tar = place.path() / "up.tar.gz";
  REQUIRE(run_command({"tar", "-C", place.path() / "in", "-czPf", tar, "--transform=s,^,../,",
                       "link", "copy.cu"})
              .exit_code == 0);
  open(tar, {100, 10});
  CHECK(sorted_entries(out) == std::vector{out / "copy.cu"});
  CHECK(sorted_entries(out.parent_path()) == std::vector{out});

  const std::string large =
      place.write("large.zip", zipped({{"big.cu", std::string(1 << 20, ' ')}}));
  CHECK_THROWS_AS(open(large, {1000, 10}), InputError);
  CHECK_FALSE(fs::exists(out / "big.cu"));
  CHECK_THROWS_AS(open(tar, {100, 1}), InputError);
}

TEST_CASE("leaving out a test program keeps the kernel, its helpers and its lines", "[exports]") {
  const std::string kernel =
      "#define N 4\nstruct P { float x; };\n__device__ int domain(int i) { return i; }\n" +
      copy_kernel("// int main() {}");
  CHECK_FALSE(grading::without_test_program(kernel, true));
  const std::string whole = kTestProgram + kernel;
  const std::string rest = grading::without_test_program(whole, true).value_or("");
  CHECK(trim(rest) == trim(kernel));
  CHECK(std::ranges::count(rest, '\n') == std::ranges::count(whole, '\n'));
}

}  // namespace lockstep::test::exports
