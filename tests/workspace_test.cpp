#include "workspace/workspace.hpp"

#include <thread>

#include "helpers.hpp"

namespace lockstep::test::workspace {

struct Learner {
  Sandbox sandbox;
  Catalogue catalogue;
  Words notices;
  Workspace workspace{sandbox.path(), catalogue,
                      [this](const std::string& notice) { notices.push_back(notice); }};
  const Lesson& first = catalogue.lessons().front();
};

TEST_CASE("each lesson's text links to its plan, which the workspace has", "[workspace]") {
  const Sandbox sandbox;
  REQUIRE(lockstep({"init", sandbox.path()}).exit_code == 0);
  for (const fs::path& lesson : sorted_entries(source_folder() / "lessons")) {
    if (!fs::is_directory(lesson)) continue;
    const fs::path copy = sandbox.path() / lesson.filename();
    CHECK_SAYS(read_text(copy / "README.md"), "(plan.hpp)");
    CHECK(read_text(copy / "plan.hpp") == read_text(lesson / "plan.hpp"));
  }
}

TEST_CASE("a lesson is found by number or name, however it is typed", "[workspace]") {
  const Catalogue catalogue;
  for (const char* name : {"4", "04", "reduction", "04-reduction", "4-Reduction", " REDUCTION ",
                           "workspace/04-reduction/"}) {
    CHECK(catalogue.find(name).folder == "04-reduction");
  }
  for (const char* name : {"", "0", "99", "-4", "05-reduction", "reductoin"})
    CHECK_THROWS_AS(catalogue.find(name), InputError);
}

TEST_CASE_METHOD(Learner, "opening a workspace again changes no file of the learner's",
                 "[workspace]") {
  const std::string mine = sandbox.write("01-buffer-transfer/copy.cu", "my work");
  fs::remove(sandbox.path() / "01-buffer-transfer/copy.cl");
  fs::remove_all(sandbox.path() / "04-reduction");

  const Workspace again(sandbox.path(), catalogue, {});
  CHECK(again.lessons_added() == 1);
  CHECK(again.restore_missing(first).size() == 1);
  CHECK(read_text(mine) == "my work");
}

TEST_CASE_METHOD(Learner, "each reset keeps a backup of its own", "[workspace]") {
  CHECK_FALSE(workspace.reset(first, {Backend::cuda}));
  const std::string other = sandbox.write("01-buffer-transfer/copy.cl", "another language");
  for (const char* attempt : {"first try", "second try"}) {
    const std::string mine = sandbox.write("01-buffer-transfer/copy.cu", attempt);
    CHECK(workspace.reset(first, {Backend::cuda}));
    CHECK(read_text(mine) == read_text(first.starters / "copy.cu"));
  }
  CHECK(read_text(workspace.folder_of(first) / "backup-1/copy.cu") == "first try");
  CHECK(read_text(workspace.folder_of(first) / "backup-2/copy.cu") == "second try");
  CHECK(read_text(other) == "another language");
}

TEST_CASE_METHOD(Learner, "progress in format 1 opens whole", "[workspace]") {
  sandbox.write(
      "progress.json",
      "\xEF\xBB\xBF"
      R"({"format": 1, "languages": ["cuda"], "current": "04-reduction",)"
      "\r\n"
      R"("lessons": {"01-buffer-transfer": {"passed": ["cuda"], "hints_seen": 2}, "99-of-another-course": {"passed": ["vulkan"], "hints_seen": 0}}})");
  CHECK(workspace.take_hint(first) == 3);
  CHECK(workspace.take_hint(first) == 3);
  const Progress progress = workspace.progress().read();
  CHECK(progress.is_done("01-buffer-transfer"));
  CHECK(progress.has_passed("99-of-another-course", Backend::vulkan));
  CHECK(workspace.current(progress).number == 4);
  CHECK(notices.empty());
}

TEST_CASE_METHOD(Learner, "a damaged progress file is kept, and a newer one left alone",
                 "[workspace]") {
  const std::string damage =
      GENERATE("", R"({"format": 1, "langu)", "[1, 2]", R"({"format": 1, "languages": 3})");
  const std::string file = sandbox.write("progress.json", damage);
  CHECK(workspace.progress().read().lessons.empty());
  REQUIRE(notices.size() == 1);
  CHECK_SAYS(notices[0], "lockstep check --all");
  CHECK(read_text(file + ".damaged-1") == damage);

  sandbox.write("progress.json", R"({"format": 2})");
  CHECK_THROWS_AS(workspace.take_hint(first), InputError);
  CHECK(read_text(file) == R"({"format": 2})");
}

TEST_CASE_METHOD(Learner, "two writers lose nothing of each other's progress", "[workspace]") {
  const auto count = [&] {
    for (int i = 0; i < 20; ++i)
      workspace.progress().update([](Progress& progress) { ++progress.lessons["x"].hints_seen; });
  };
  std::thread other(count);
  count();
  other.join();
  CHECK(workspace.progress().read().lessons.at("x").hints_seen == 40);
}

TEST_CASE_METHOD(Learner, "a skip neither earns a pass nor takes one away", "[workspace]") {
  const auto after = [&](Status status) {
    workspace.record({.lesson = &first,
                      .backend = Backend::cuda,
                      .steps = {{.status = Status::pass}, {.status = status}}});
    return workspace.progress().read().has_passed(first.folder, Backend::cuda);
  };
  CHECK_FALSE(after(Status::skip));
  CHECK(after(Status::pass));
  CHECK(after(Status::error));
  CHECK_FALSE(after(Status::timeout));
}

}  // namespace lockstep::test::workspace
