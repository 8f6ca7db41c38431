#include <sys/stat.h>

#include <csignal>

#include "classroom.hpp"

namespace lockstep::test::grading_command {

using nlohmann::json;

std::string starter() { return read_text(source_folder() / "kernels" / kCopyFile); }
std::string unguarded() { return replace_all(copy_kernel(), "if (i < n)", ""); }

TEST_CASE("real submissions are found, and only their exercise files count", "[grading]") {
  const Classroom room;
  room.hand_in("Zoë Müller/final (2)/workspace",
               "\xEF\xBB\xBF" + replace_all(copy_kernel(), "\n", "\r\n"));
  room.hand_in("Zoë Müller/__MACOSX", "junk");
  room.hand_in("Zoë Müller/final (2)/workspace/old", unguarded());
  room.write("class/loose/week 1/COPY.CU", copy_kernel());
  room.write("class/loose/02-other/copy.cu", unguarded());
  room.hand_in("clone/solutions", copy_kernel());
  room.hand_in("clone/kernels", starter());
  room.hand_in("clone/workspace", starter());
  room.write("class/clone/workspace/progress.json",
             R"({"format": 1, "lessons": {"01-buffer-transfer": {"passed": ["cuda"]}}})");
  room.write("class/clone/workspace/01-buffer-transfer/lesson.toml", "points = 1000");
  room.write("class/notepad/01-buffer-transfer/copy.cu.txt", copy_kernel());
  room.write("class/zipped/work.zip", "PK");
  std::string wide = "\xFF\xFE";
  for (const char letter : copy_kernel()) wide += {letter, '\0'};
  room.hand_in("wide", wide);
  room.hand_in("binary", std::string("\x7F"
                                     "ELF\0\0",
                                     6));
  room.hand_in("helper", "#include \"mine.h\"\n" + copy_kernel());
  room.write("class/helper/01-buffer-transfer/mine.h", "#define MINE 1\n");
  const fs::path link = room.hand_in("link", "");
  fs::remove(link);
  fs::create_symlink(source_folder() / "solutions" / kCopyFile, link);
  fs::create_directory_symlink(source_folder() / "solutions", room.path() / "class/link/all");
  const fs::path pipe = room.hand_in("pipe", "");
  fs::remove(pipe);
  ::mkfifo(pipe.c_str(), 0600);
  room.write("class/stray.cu", copy_kernel());
  room.write("class/.git/config", "");

  const json book = room.grade({"--no-sandbox"});
  CHECK(book["exit"] == 0);
  CHECK(book["format"] == 1);
  CHECK(book["students"].size() == 10);
  CHECK_SAYS(book["said"].get<std::string>(), "stray.cu was left out");
  const json zoe = student_in(book, "Zoë Müller");
  CHECK(zoe["points"] == 10);
  CHECK(zoe["results"][0]["inspected"] == true);
  CHECK_SAYS(zoe["notes"].dump(), "not the different copy in final (2)/workspace/old");
  CHECK(outcome(book, "loose") == "10 pass: ");
  CHECK(student_in(book, "clone")["max_points"] == 10);
  CHECK_SAYS(outcome(book, "clone"), "0 fail: Not attempted");
  CHECK(outcome(book, "notepad") == "10 pass: ");
  CHECK_SAYS(student_in(book, "notepad")["notes"].dump(), "copy.cu.txt was taken as");
  CHECK_SAYS(outcome(book, "zipped"), "0 fail: copy.cu is missing");
  CHECK_SAYS(student_in(book, "zipped")["notes"].dump(), "work.zip was not unpacked");
  CHECK(outcome(book, "wide") == "10 pass: ");
  CHECK_SAYS(outcome(book, "binary"), "0 fail: 01-buffer-transfer/copy.cu is binary");
  CHECK_SAYS(outcome(book, "helper"), "Only the exercise files are graded");
  CHECK_SAYS(outcome(book, "link"), "0 fail: 01-buffer-transfer/copy.cu is a link");
  CHECK_SAYS(outcome(book, "pipe"), "not an ordinary file");
}

TEST_CASE("names and code stay text in every report", "[grading]") {
  const Classroom room;
  room.hand_in("=SUM(1,\"2\")", unguarded());
  room.hand_in("<img src=x onerror=go()>", unguarded());
  room.hand_in("Ren\xE9\x1b[2J", "</pre><script>go()</script> ]]> \x01\xFF");
  const auto file = [&](const char* name) { return (room.path() / name).string(); };
  const CommandResult table =
      run_command(room.command({"--no-sandbox", "--seed", "7", "--csv", file("g.csv"), "--html",
                                file("g.html"), "--junit", file("g.xml")}));
  CHECK(table.exit_code == 0);
  CHECK_SAYS(table.output, "2 students  01-buffer-transfer  copy: out-of-bounds");
  CHECK_SAYS(table.output, "--seed 7");
  CHECK_FALSE(contains(table.output, "\x1b"));

  const std::string csv = read_text(file("g.csv"));
  CHECK(csv.starts_with("name,points,max_points,\"01-buffer-transfer cuda\",seed,remarks\n"));
  CHECK_SAYS(csv, "\n\"'=SUM(1,\"\"2\"\")\",0,10,0,7,\"\"\n");
  const std::string page = read_text(file("g.html"));
  CHECK_SAYS(page, "&lt;img src=x onerror=go()&gt;");
  CHECK_SAYS(page, "&lt;script&gt;");
  CHECK_FALSE((contains(page, "<img") || contains(page, "<script")));
  const CommandResult failures =
      run_command({"xmllint", "--xpath", "count(//testcase/failure)", file("g.xml")});
  INFO(failures.errors);
  CHECK(trim(failures.output) == "3");
}

TEST_CASE("a lesson can count once, in its best language", "[grading]") {
  const Classroom room;
  room.hand_in("ada", copy_kernel());
  const json each = room.grade({"--no-sandbox", "--backend", "vulkan,opencl"});
  const json best = room.grade({"--no-sandbox", "--backend", "vulkan,opencl", "--any-language"});
  CHECK(each["students"][0]["points"] == 10);
  CHECK(each["students"][0]["max_points"] == 30);
  CHECK(best["students"][0]["points"] == 10);
  CHECK(best["students"][0]["max_points"] == 10);
}

TEST_CASE("the hash that shards and journals share is FNV-1a", "[grading]") {
  CHECK(stable_hash("") == 0xcbf29ce484222325);
  CHECK(stable_hash("foobar") == 0x85944171f73967e8);
}

TEST_CASE("shards merge into what one run gives", "[grading]") {
  const Classroom room;
  room.hand_in("a", copy_kernel());
  room.hand_in("b", starter());
  room.hand_in("c", unguarded());
  const std::string one =
      room.write("1.json", room.grade({"--no-sandbox", "--shard", "1/2"}).dump());
  json second = room.grade({"--no-sandbox", "--shard", "2/2"});
  CHECK(second["students"].size() == 1);
  const std::string two = room.write("2.json", second.dump());

  json whole = room.grade({"--no-sandbox", "--seed", second["seed"].dump()});
  whole.erase("said");
  CHECK(lockstep_json({"merge", two, one}) == whole);

  const auto refusal = [](const Words& words) {
    const CommandResult result = lockstep(words);
    CHECK(result.exit_code == 2);
    return result.errors;
  };
  CHECK_SAYS(refusal({"merge", one}), "--shard 2/2");
  CHECK_SAYS(refusal({"merge", one, one, two}), "both hold shard 1/2");
  CHECK_SAYS(refusal({"merge", one, room.write("cut.json", second.dump().substr(0, 99))}),
             "cut.json is not");
  CHECK_SAYS(refusal({"merge", one, two, "--csv", two}), "would be overwritten");
  second["seed"] = 1'000'000;
  CHECK_SAYS(refusal({"merge", one, room.write("2.json", second.dump())}), "differ in the seed");
}

TEST_CASE("an interrupted run resumes with its seed, and sees what changed", "[grading]") {
  Classroom room;
  room.hand_in("a", copy_kernel());
  room.hand_in("b", copy_kernel());
  room.hand_in("c", copy_kernel("// wait"));
  // This compiler holds up the third student, so that the interruption comes at a known point.
  const std::string flag = room.path() / "waiting";
  room.replace_program("clang-19", fmt::format(R"(text=$(cat)
case $text in *"// wait"*) echo $$ >"{}"; exec sleep 100 ;; esac
printf '%s\n' "$text" | PATH=${{PATH#*:}} clang-19 "$@")",
                                               flag));
  const Descriptor log = memory_file();
  Process first(room.command({"--no-sandbox", "--jobs", "1"}),
                {.descriptors = {log.get(), log.get(), log.get()}});
  REQUIRE(eventually([&] { return fs::exists(flag) && fs::file_size(flag) > 0; }));
  ::kill(first.id(), GENERATE(SIGINT, SIGKILL));
  first.wait();
  const fs::path compiler = fs::path("/proc") / trim(read_text(flag)) / "exe";
  std::error_code gone;
  CHECK(eventually([&] { return !fs::exists(compiler, gone); }));

  room.environment.clear();
  room.hand_in("b", unguarded());
  const json book = room.grade({"--no-sandbox"});
  CHECK_SAYS(book["said"].get<std::string>(), "Resuming, with 1 mark ");
  CHECK_SAYS(book["said"].get<std::string>(), "grading: 2 of 2 checks");
  CHECK_SAYS(read_text(fmt::format("/proc/self/fd/{}", log.get())),
             "--seed " + book["seed"].dump());
  CHECK(outcome(book, "a") == "10 pass: ");
  CHECK_SAYS(outcome(book, "b"), "0 fail");
  CHECK(outcome(book, "c") == "10 pass: ");
  CHECK(sorted_entries(room.path() / "state/lockstep/grading").size() == 1);
}

TEST_CASE("a fault of the machine is not charged to the student", "[grading]") {
  Classroom room;
  room.hand_in("ada", copy_kernel("// Ada's"));
  const std::string csv = room.path() / "g.csv";
  const std::string results = room.path() / "results.json";

  SECTION("a compiler that rejects everything") {
    room.replace_program("clang-19", "echo 'error: my headers are gone' >&2; exit 1");
    const json book = room.grade({"--no-sandbox", "--csv", csv, "--gradescope", results});
    CHECK(book["exit"] == 3);
    CHECK_SAYS(outcome(book, "ada"), "0 error: Not judged");
    CHECK(book["students"][0]["unjudged_points"] == 10);
    CHECK(book["mistakes"].empty());
    CHECK_SAYS(read_text(csv), "\"ada\",,10,,");
    CHECK_FALSE(fs::exists(results));
  }
  SECTION("no device") {
    const json book = room.grade({"--no-sandbox", "--device", "no such card"});
    CHECK(book["exit"] == 3);
    CHECK_SAYS(outcome(book, "ada"), "0 skip");
  }
  SECTION("a worker that is killed once") {
    room.replace_program("clang-19", fmt::format(R"(text=$(cat)
case $text in *Ada*) mkdir "{}/once" && kill -9 $PPID ;; esac
printf '%s\n' "$text" | PATH=${{PATH#*:}} clang-19 "$@")",
                                                 room.path().string()));
    const json book = room.grade({"--no-sandbox"});
    CHECK_SAYS(book["said"].get<std::string>(), "repeating doubtful checks");
    CHECK(outcome(book, "ada") == "10 pass: ");
  }
}

TEST_CASE("a kernel that hangs only on the device earns nothing", "[grading]") {
  const Classroom room;
  room.hand_in("late",
               copy_kernel("while (n > 100000 && i == 0 && *(volatile float*)source != 99) {}"));
  const json book = room.grade({"--no-sandbox", "--device", "emulator", "--timeout", "2"});
  CHECK(book["exit"] == 0);
  CHECK_SAYS(outcome(book, "late"), "0 timeout");
}

TEST_CASE("grade refuses what it cannot do, before it starts", "[grading]") {
  Classroom room;
  room.hand_in("ada", copy_kernel());
  room.hand_in("bob", copy_kernel());
  const auto refusal = [&](const Words& options, int code) {
    const CommandResult result = run_command(room.command(options));
    CHECK(result.exit_code == code);
    CHECK(result.output.empty());
    return result.errors;
  };
  CHECK_SAYS(refusal({"--shard", "0/4"}, 2), "count from 1");
  CHECK_SAYS(refusal({"--lessons", "3-2"}, 2), "backwards");
  CHECK_SAYS(refusal({"--memory", "2"}, 2), "in MiB");
  CHECK_SAYS(refusal({"--csv", room.path() / "none" / "g.csv"}, 2), "its folder does not exist");
  CHECK_SAYS(refusal({"--gradescope", room.path() / "r.json"}, 2), "--single");
  CHECK_SAYS(lockstep({"grade", room.path() / "class" / "ada"}).errors,
             "one workspace, not a class");
  CHECK_SAYS(lockstep({"grade", room.path() / "none"}).errors, "not a folder");

  room.replace_program("bwrap", "echo 'bwrap: no namespaces here' >&2; exit 1");
  const std::string said =
      refusal(::geteuid() == 0 ? Words{"--sandbox", "bubblewrap"} : Words{}, 3);
  CHECK_SAYS(said, "no namespaces here");
  CHECK_SAYS(said, "--no-sandbox");
}

}  // namespace lockstep::test::grading_command
