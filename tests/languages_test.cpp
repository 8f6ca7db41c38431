// A learner who follows Vulkan meets lesson 33, which is written in OpenCL and CUDA.

#include <fcntl.h>
#include <pty.h>

#include "classroom.hpp"
#include "workspace/workspace.hpp"

namespace lockstep::test::languages {

constexpr const char* kNote = "33-libraries is not written in Vulkan";

/// Has passed every lesson that is written in Vulkan, apart from the last, and is at lesson 33.
class VulkanLearner {
 public:
  VulkanLearner() {
    workspace.progress().update([&](Progress& progress) {
      progress.languages = {Backend::vulkan};
      progress.current = "33-libraries";
      for (const Lesson& lesson : course.lessons()) {
        if (lesson.speaks(Backend::vulkan) && lesson.number != 34)
          progress.lessons[lesson.folder].passed = {Backend::vulkan};
      }
    });
  }

  [[nodiscard]] CommandResult run(Words words) const {
    words.insert(words.end(), {"--workspace", sandbox.path()});
    return lockstep(words);
  }

  Sandbox sandbox;
  Catalogue course;
  Workspace workspace{sandbox.path(), course, [](const std::string&) {}};
};

TEST_CASE("check and list say that a lesson lacks the language, and nothing fails", "[languages]") {
  const VulkanLearner learner;
  const CommandResult alone = learner.run({"check", "33"});
  CHECK(alone.exit_code == 0);
  CHECK_SAYS(alone.errors, kNote);
  CHECK_SAYS(alone.errors, "does not count against you");
  CHECK(nlohmann::json::parse(learner.run({"check", "--json"}).output)["results"].empty());
  const std::string list = learner.run({"list"}).output;
  CHECK_SAYS(list, kNote);
  const std::size_t passed = learner.workspace.progress().read().lessons.size();
  CHECK_SAYS(list, fmt::format("{} of {} lessons", passed, passed + 1));

  // A try in another language is checked when it is asked for, and never among other lessons.
  learner.sandbox.write("33-libraries/cuda.cu", "#error a first try\n");
  const nlohmann::json tried =
      nlohmann::json::parse(learner.run({"check", "33", "--json"}).output)["results"];
  REQUIRE(tried.size() == 1);
  CHECK(tried[0]["backend"] == "cuda");
  const std::string copy = "01-buffer-transfer/copy.comp";
  learner.sandbox.write(copy, read_text(source_folder() / "solutions" / copy));
  const CommandResult among = learner.run({"check", "1", "33", "--timeout", "120"});
  CHECK(among.exit_code == 0);
  CHECK_SAYS(among.errors, kNote);
  CHECK_SAYS(among.output, "1 passed, 0 failed");
}

TEST_CASE("such a lesson is never the next to do, and one other language passes it",
          "[languages]") {
  const VulkanLearner learner;
  Progress progress = learner.workspace.progress().read();
  progress.current.clear();
  CHECK(learner.workspace.current(progress).number == 34);
  const Lesson& libraries = learner.course.find("33");
  CHECK_FALSE(progress.is_done(libraries));
  progress.lessons[libraries.folder].passed = {Backend::cuda};
  CHECK(progress.is_done(libraries));
  progress.languages = {kBackends.begin(), kBackends.end()};
  CHECK_FALSE(progress.is_done(libraries));
  progress.lessons[libraries.folder].passed.insert(Backend::opencl);
  CHECK(progress.is_done(libraries));
}

TEST_CASE("the loop says so too, and shows no failure", "[languages]") {
  const VulkanLearner learner;
  std::array ends{-1, -1};
  const winsize size{.ws_row = 24, .ws_col = 100};
  REQUIRE(::openpty(ends.data(), &ends[1], nullptr, nullptr, &size) == 0);
  const Descriptor ours(ends[0]);
  const Descriptor theirs(ends[1]);
  ::fcntl(ours.get(), F_SETFL, O_NONBLOCK);
  Process loop({"env", "NO_COLOR=1", program(), "--workspace", learner.sandbox.path()},
               {.descriptors = {ends[1], ends[1], ends[1]}});
  std::string shown;
  const bool has_checked = eventually([&] {
    std::array<char, 4096> chunk{};
    shown.append(chunk.data(),
                 std::max<ssize_t>(::read(ours.get(), chunk.data(), chunk.size()), 0));
    return shown.find("q quit", shown.find("Checking")) != std::string::npos;
  });
  REQUIRE(::write(ours.get(), "q", 1) == 1);
  CHECK(has_checked);
  CHECK_SAYS(shown, kNote);
  CHECK_FALSE(contains(shown, "fail"));
  CHECK(loop.wait() == 0);
}

TEST_CASE("grading leaves it out of the points that can be had", "[languages]") {
  const Sandbox sandbox;
  const std::string copy = "01-buffer-transfer/copy.comp";
  sandbox.write("class/ada/" + copy, read_text(source_folder() / "solutions" / copy));
  const CommandResult result =
      run_command({"env", "XDG_STATE_HOME=" + (sandbox.path() / "state").string(), program(),
                   "grade", sandbox.path() / "class", "--lessons", "1,33", "--backend", "vulkan",
                   "--timeout", "120", "--json"});
  INFO(result.output << result.errors);
  REQUIRE(result.exit_code == 0);
  const nlohmann::json ada = student_in(nlohmann::json::parse(result.output), "ada");
  CHECK(ada["points"] == 10);
  CHECK(ada["max_points"] == 10);
  CHECK_SAYS(ada["results"][1].value("reason", ""), "not set in Vulkan");

  const CommandResult any =
      run_command({"env", "XDG_STATE_HOME=" + (sandbox.path() / "state").string(), program(),
                   "grade", sandbox.path() / "class", "--lessons", "1,33", "--any-language",
                   "--timeout", "120", "--json"});
  CHECK(student_in(nlohmann::json::parse(any.output), "ada")["max_points"] == 10);
}

}  // namespace lockstep::test::languages
